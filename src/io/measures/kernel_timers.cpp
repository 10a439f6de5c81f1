#include "miniapp/detail/io/measures/kernel_timers.hpp"

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::io {
namespace {

namespace tools = Kokkos::Tools::Experimental;

// Kokkos's callbacks are plain functions, so their state cannot be a member.
thread_local bool is_timing = false;
thread_local std::vector<std::pair<std::string, Stopwatch>> running;
thread_local tools::EventSet earlier_callbacks;

void begin_kernel(const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  if (!is_timing) return;
  Kokkos::fence();
  running.emplace_back(name, Stopwatch());
}

void end_kernel(std::uint64_t /*id*/) {
  if (!is_timing) return;
  Kokkos::fence();
  const auto& [name, watch] = running.back();
  if (open_timers().starts_with("loop")) add_to_timer("kernels", name, {watch.seconds(), 1});
  running.pop_back();
}

}  // namespace

KernelTimers::KernelTimers() {
  earlier_callbacks = tools::get_callbacks();
  tools::set_begin_parallel_for_callback(begin_kernel);
  tools::set_begin_parallel_reduce_callback(begin_kernel);
  tools::set_end_parallel_for_callback(end_kernel);
  tools::set_end_parallel_reduce_callback(end_kernel);
  is_timing = true;
}

KernelTimers::~KernelTimers() {
  is_timing = false;
  tools::set_callbacks(earlier_callbacks);
}

bool kernels_are_optimised() {
#ifdef __OPTIMIZE__
  return true;
#else
  return false;
#endif
}

}  // namespace miniapp::io
