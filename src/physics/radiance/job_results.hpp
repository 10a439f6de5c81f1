#pragma once

#include <algorithm>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// Holds some consecutive rows of a global array, in host memory.
struct RowBlock {
  RowBlock() = default;
  RowBlock(Index first_row, Index end_row, Index row_width, double value = 0)
      : first(first_row), end(end_row), width(row_width), values((end - first) * width, value) {}

  [[nodiscard]] bool holds(Index row) const { return row >= first && row < end; }
  double* operator[](Index row) { return &values[(row - first) * width]; }
  const double* operator[](Index row) const { return &values[(row - first) * width]; }

  /// Copies those of the rows `from` … `to` − 1 that the block holds.
  [[nodiscard]] std::vector<double> copy_of(Index from, Index to) const {
    const auto start_of = [&](Index row) {
      return values.begin() + (std::clamp(row, first, end) - first) * width;
    };
    return {start_of(from), start_of(to)};
  }

  Index first = 0;
  Index end = 0;
  Index width = 0;
  std::vector<double> values;
};

/// Calls work(first, end) for chunks of rows of about 1 MiB (2¹⁷ doubles), which are small enough
/// to pass through any one rank.
template <class Work>
void in_chunks(Index rows, Index width, const Work& work) {
  const Index at_once = ceil_divide(Index{1} << 17, width);
  for (Index first = 0; first < rows; first += at_once)
    work(first, std::min(first + at_once, rows));
}

/// The results of this rank's jobs, a row for each.
struct JobResults {
  static constexpr double unfinished = -1;

  JobResults() = default;
  JobResults(Index first_job, Index end_job, int channels)
      : radiance(first_job, end_job, channels),
        transmittance(first_job, end_job, channels),
        tangent_altitude(first_job, end_job, 1),
        tangent_longitude(first_job, end_job, 1),
        tangent_latitude(first_job, end_job, 1),
        points(first_job, end_job, 1, unfinished) {}

  RowBlock radiance;
  RowBlock transmittance;
  RowBlock tangent_altitude;
  RowBlock tangent_longitude;
  RowBlock tangent_latitude;
  RowBlock points;
};

}  // namespace miniapp::radiance
