#pragma once

#include <miniapp/mesh.hpp>

#include "easywave/ocean/ocean.hpp"

namespace miniapp::easywave {

/// Records the series of this rank's gauges in device memory, as a part of a kernel.
struct Recorder {
  KOKKOS_FUNCTION void record(Index sample, int gauge, float height) const {
    series[sample * count + gauge] = gauges[gauge].gain * height;
  }

  /// Takes the sample that is due before `step`, if one is, from a part of row j.
  void record_row(Index step, int j, int x0, int x1, const float* row) const {
    if (count == 0 || row_starts[j] == row_starts[j + 1] || step % every != 0) return;
    for (int k = row_starts[j]; k < row_starts[j + 1]; ++k) {
      if (gauges[k].i >= x0 && gauges[k].i < x1) record(step / every, k, row[gauges[k].i]);
    }
  }

  const Gauge* gauges = nullptr;
  /// The first gauge of each row, and one past the last.
  const int* row_starts = nullptr;
  float* series = nullptr;
  int count = 0;
  Index every = 1;
};

}  // namespace miniapp::easywave
