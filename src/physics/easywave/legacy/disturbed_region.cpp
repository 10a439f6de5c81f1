#include "easywave/legacy/disturbed_region.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace miniapp::easywave {
namespace {

/// Returns the first and the last disturbed column of each row. In a calm row the first is the
/// greater.
std::vector<int> disturbed_columns(const Box& nodes, const Field<float>& height,
                                   const Field<float>& peak, const Field<float>& arrival,
                                   float least) {
  const Kokkos::View<int*, MemorySpace> ends("easywave: disturbed", 2 * nodes.height());
  const auto width = static_cast<int>(nodes.width());
  for_each_index(
      "easywave: disturbed", 2 * nodes.height(), KOKKOS_LAMBDA(Index k) {
        const auto j = static_cast<int>(k / 2);
        const int step = k % 2 == 0 ? 1 : -1;
        int i = step > 0 ? 0 : width - 1;
        while (i >= 0 && i < width && math::fabs(height(i, j)) <= least && peak(i, j) <= least &&
               std::isnan(arrival(i, j))) {
          i += step;
        }
        ends(k) = i;
      });
  return to_host(ends);
}

}  // namespace

Box disturbed_region(const Decomposition& mesh, const Field<float>& height,
                     const Field<float>& peak, const Field<float>& arrival, float least) {
  const Box owned = mesh.owned();
  const std::vector<int> columns = disturbed_columns(owned, height, peak, arrival, least);
  // One reduction finds all four limits, as the maxima of −x, x, −y and y.
  std::array<double, 4> ends{};
  ends.fill(-longest_side);
  for (Index j = 0; j < owned.height(); ++j) {
    const Index west = owned.x0 + columns[2 * j];
    const Index east = owned.x0 + columns[2 * j + 1];
    const std::array row{-west, east, -(owned.y0 + j), owned.y0 + j};
    for (int k = 0; k < 4 && west <= east; ++k) ends[k] = std::max<double>(ends[k], row[k]);
  }
  mesh.comm.max(ends);
  return {-std::llround(ends[0]), std::llround(ends[1]) + 1, -std::llround(ends[2]),
          std::llround(ends[3]) + 1};
}

}  // namespace miniapp::easywave
