#pragma once

namespace miniapp::io {

/// While it lives, each kernel that this thread launches in the step loop is timed, as
/// "kernels/<its name>". It waits for the device around every kernel, which slows a GPU. It takes
/// the place of a Kokkos tool's callbacks for kernels.
class KernelTimers {
public:
  KernelTimers();
  ~KernelTimers();
  KernelTimers(const KernelTimers&) = delete;
  KernelTimers& operator=(const KernelTimers&) = delete;
};

/// Whether the compiler has optimised the files that hold kernels.
bool kernels_are_optimised();

}  // namespace miniapp::io
