#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// Returns the number of rays in a warp, for code that is compiled without Kokkos. Lanes and
/// packages are best sized in multiples of it, on a CPU too.
Index warp_rays();

}  // namespace miniapp::radiance
