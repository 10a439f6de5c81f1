#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// The rays that fill a warp, for code that is compiled without Kokkos. A lane's buffers and a
/// package are best sized in multiples of it, on a CPU too.
Index warp_rays();

}  // namespace miniapp::radiance
