#pragma once

#include <functional>

namespace miniapp::radiance {

/// Calls work(k) for k = 0 … count − 1 on this rank's CPU threads. If calls throw, so does this,
/// with the error of the lowest k.
void on_host_threads(int count, const std::function<void(int)>& work);

}  // namespace miniapp::radiance
