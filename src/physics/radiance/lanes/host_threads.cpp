#include "radiance/lanes/host_threads.hpp"

#include <Kokkos_Core.hpp>
#include <exception>
#include <vector>

namespace miniapp::radiance {

void on_host_threads(int count, const std::function<void(int)>& work) {
  using Threads = Kokkos::DefaultHostExecutionSpace;
  std::vector<std::exception_ptr> errors(count);
  Kokkos::parallel_for("radiance: files",
                       Kokkos::RangePolicy<Threads, Kokkos::Schedule<Kokkos::Dynamic>>(0, count),
                       [&](int k) {
                         try {
                           work(k);
                         } catch (...) {
                           errors[k] = std::current_exception();
                         }
                       });
  Threads().fence();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace miniapp::radiance
