#pragma once

// On a small grid, the host takes longer to launch a pass than a busy GPU takes to make it. The
// scenarios of an ensemble therefore capture a series of steps once, and then replay it.

#include <functional>
#include <map>

#include <miniapp/device.hpp>
#include <miniapp/mesh.hpp>

namespace miniapp::easywave {

class Replay {
public:
  /// Launches the series, whose steps it numbers from the given value in device memory.
  using Series = std::function<void(const Index* first_step)>;

  /// Makes the series from step `first` on. It must swap the buffers an even number of times, and
  /// is captured once for each buffer that it starts from.
  void run(Index first, const Field<float>& current, const Series& series) {
    Index* first_step = first_step_.data();
    for_each_index(
        "easywave: set step", 1, KOKKOS_LAMBDA(Index) { *first_step = first; });
    const auto graph = graphs_.try_emplace(current.origin(), [&] { series(first_step); }).first;
    graph->second.launch();
  }

private:
  Kokkos::View<Index, MemorySpace> first_step_{"easywave: first step"};
  std::map<const float*, device::LaunchGraph> graphs_;
};

}  // namespace miniapp::easywave
