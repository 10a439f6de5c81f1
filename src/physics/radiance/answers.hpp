#pragma once

#include <algorithm>
#include <vector>

#include "core/box.hpp"

namespace miniapp::radiance {

/// Some consecutive rows of a global array, in host memory.
struct Band {
  Band() = default;
  Band(Index first_row, Index end_row, Index row_width, double value = 0)
      : first(first_row), end(end_row), width(row_width), values((end - first) * width, value) {}

  [[nodiscard]] bool holds(Index row) const { return row >= first && row < end; }
  double* operator[](Index row) { return &values[(row - first) * width]; }
  const double* operator[](Index row) const { return &values[(row - first) * width]; }

  /// Drops the rows from `row` on.
  void cut_at(Index row) {
    end = std::clamp(row, first, end);
    values.resize((end - first) * width);
  }

  Index first = 0;
  Index end = 0;
  Index width = 0;
  std::vector<double> values;
};

/// The results of this rank's jobs, a row for each.
struct Answers {
  static constexpr double unfinished = -1;

  Answers() = default;
  Answers(Index first_job, Index end_job, int channels)
      : radiance(first_job, end_job, channels),
        transmittance(first_job, end_job, channels),
        tangent_altitude(first_job, end_job, 1),
        tangent_longitude(first_job, end_job, 1),
        tangent_latitude(first_job, end_job, 1),
        points(first_job, end_job, 1, unfinished) {}

  Band radiance;
  Band transmittance;
  Band tangent_altitude;
  Band tangent_longitude;
  Band tangent_latitude;
  Band points;
};

}  // namespace miniapp::radiance
