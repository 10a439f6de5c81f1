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

/// Calls visit(lon, lat) at the points of composite Gauss–Legendre quadrature, which are 2 × 2 in
/// each of `columns` × `rows` subcells, and have equal weights.
template <class Visit>
constexpr void for_each_gauss_point(const GridCell& cell, int columns, int rows,
                                    const Visit& visit) {
  const auto offset = [](int point, int pieces) {
    const int piece = point / 2;
    const double from_centre = (point % 2 == 0 ? -0.5 : 0.5) * std::numbers::inv_sqrt3;
    return (piece + 0.5 + from_centre) / pieces - 0.5;
  };
  for (int j = 0; j < 2 * rows; ++j) {
    const double lat = cell.lat + cell.height * offset(j, rows);
    for (int i = 0; i < 2 * columns; ++i) visit(cell.lon + cell.width * offset(i, columns), lat);
  }
}

/// Averages value(lon, lat) over a cell.
template <class Value>
constexpr double mean_over(const GridCell& cell, int columns, int rows, const Value& value) {
  double sum = 0;
  for_each_gauss_point(cell, columns, rows,
                       [&](double lon, double lat) { sum += value(lon, lat); });
  return sum / (4.0 * columns * rows);
}

}  // namespace miniapp::easywave
