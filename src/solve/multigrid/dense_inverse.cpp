#include "miniapp/detail/solve/multigrid/dense_inverse.hpp"

#include <cstddef>
#include <numeric>

namespace miniapp::solve {
namespace {

using Table = std::vector<std::vector<double>>;

void add_multiple(std::vector<double>& row, double factor, const std::vector<double>& other) {
  if (factor == 0) return;
  for (std::size_t k = 0; k < row.size(); ++k) row[k] += factor * other[k];
}

}  // namespace

// This is Gaussian elimination in the form of Grassmann, Taksar and Heyman. A pivot is the sum of a
// node's mass and remaining weights, so nothing is ever subtracted: contrasts cost no accuracy, and
// the last pivot of a singular part is exactly zero.
Table dense_inverse(Network network) {
  auto& [masses, weights] = network;
  const std::size_t count = masses.size();
  Table inverse(count, std::vector<double>(count));
  for (std::size_t node = 0; node < count; ++node) inverse[node][node] = 1;

  std::vector<double> inverse_pivots(count);
  for (std::size_t node = 0; node < count; ++node) {
    const auto later = weights[node].begin() + static_cast<std::ptrdiff_t>(node) + 1;
    const double pivot = std::accumulate(later, weights[node].end(), masses[node]);
    inverse_pivots[node] = pivot > 0 ? 1 / pivot : 0;
    for (std::size_t other = node + 1; other < count; ++other) {
      const double share = weights[node][other] * inverse_pivots[node];
      masses[other] += share * masses[node];
      add_multiple(weights[other], share, weights[node]);
      add_multiple(inverse[other], share, inverse[node]);
    }
  }
  for (std::size_t node = count; node-- > 0;) {
    for (std::size_t other = node + 1; other < count; ++other) {
      add_multiple(inverse[node], weights[node][other], inverse[other]);
    }
    for (double& entry : inverse[node]) entry *= inverse_pivots[node];
  }
  return inverse;
}

}  // namespace miniapp::solve
