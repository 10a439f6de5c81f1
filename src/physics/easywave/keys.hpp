#pragma once

#include "core/schema.hpp"

namespace miniapp::easywave {

Schema schema();

}  // namespace miniapp::easywave
