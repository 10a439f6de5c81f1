#pragma once

#include <numbers>

namespace miniapp::easywave {

/// A cell's centre and sides, in degrees.
struct GridCell {
  double lon;
  double lat;
  double width;
  double height;
};

/// Averages value(lon, lat) over a cell by composite Gauss–Legendre quadrature, with 2 × 2 points
/// in each of `columns` × `rows` subcells.
template <class Value>
constexpr double mean_over(const GridCell& cell, int columns, int rows, const Value& value) {
  const auto offset = [](int point, int pieces) {
    const int piece = point / 2;
    const double from_centre = (point % 2 == 0 ? -0.5 : 0.5) * std::numbers::inv_sqrt3;
    return (piece + 0.5 + from_centre) / pieces - 0.5;
  };
  double sum = 0;
  for (int j = 0; j < 2 * rows; ++j) {
    for (int i = 0; i < 2 * columns; ++i) {
      sum += value(cell.lon + cell.width * offset(i, columns),
                   cell.lat + cell.height * offset(j, rows));
    }
  }
  return sum / (4.0 * columns * rows);
}

}  // namespace miniapp::easywave
