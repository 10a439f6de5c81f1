#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Returns the keys that control easyWave's own files and messages.
Schema original_keys();

}  // namespace miniapp::easywave
