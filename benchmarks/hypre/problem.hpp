#pragma once

// The systems (a − ∇·k∇) u = f on which hypre and miniapp are compared, with equal cells.

#include <array>
#include <vector>

namespace driver {

using Cell = std::array<int, 3>;

/// One of TeaLeaf's states: the bounds along x, y and z, and the material within them.
struct State {
  std::array<std::array<double, 2>, 3> bounds;
  double density;
  double energy;
};

struct Problem {
  /// −∇²u = 1 in the unit cube, with u = 0 on its faces.
  static Problem poisson(int side) { return {3, side, 1, 1, 1e-10, true, {{{}, 1, 0}}}; }

  /// Ten steps of backward Euler on TeaLeaf's channel, with insulated boundaries.
  static Problem tealeaf(int dimensions, int side, double time_step) {
    const std::vector<State> in_2d{{{}, 100, 1e-4},
                                   {{{{0, 1}, {1, 2}}}, 0.1, 25},
                                   {{{{1, 6}, {1, 2}}}, 0.1, 0.1},
                                   {{{{5, 6}, {1, 8}}}, 0.1, 0.1},
                                   {{{{5, 10}, {7, 8}}}, 0.1, 0.1}};
    const std::vector<State> in_3d{{{}, 100, 1e-4},
                                   {{{{1, 2}, {1, 2}, {0, 1}}}, 0.1, 25},
                                   {{{{1, 2}, {1, 2}, {1, 6}}}, 0.1, 0.1},
                                   {{{{2, 6}, {1, 2}, {5, 6}}}, 0.1, 0.1},
                                   {{{{5, 6}, {1, 8}, {5, 6}}}, 0.1, 0.1},
                                   {{{{5, 9}, {7, 8}, {5, 6}}}, 0.1, 0.1},
                                   {{{{8, 9}, {7, 8}, {5, 10}}}, 0.1, 0.1}};
    return {dimensions, side, 10, time_step, 1e-15, false, dimensions == 2 ? in_2d : in_3d};
  }

  [[nodiscard]] int steps() const { return is_poisson ? 1 : 10; }
  [[nodiscard]] double spacing() const { return length / side; }

  /// A state paints the cells that it covers by more than a hundredth of their width.
  [[nodiscard]] const State& state(const Cell& cell) const {
    const auto paints = [&](const State& candidate) {
      for (int d = 0; d < dimensions; ++d) {
        const auto [low, high] = candidate.bounds[d];
        if ((cell[d] + 0.99) * spacing() < low || (cell[d] + 0.01) * spacing() >= high)
          return false;
      }
      return true;
    };
    for (std::size_t k = states.size() - 1; k > 0; --k) {
      if (paints(states[k])) return states[k];
    }
    return states[0];
  }

  /// The diagonal, and then the entries towards −x, +x, −y, +y, −z and +z.
  [[nodiscard]] std::array<double, 7> row(const Cell& cell) const {
    const double scale = time_step / (spacing() * spacing());
    const double conductivity = 1 / state(cell).density;
    std::array<double, 7> entries{is_poisson ? 0.0 : 1.0};
    for (int face = 0; face < 2 * dimensions; ++face) {
      Cell neighbour = cell;
      const int index = neighbour[face / 2] += face % 2 == 0 ? -1 : 1;
      if (index >= 0 && index < side) {
        entries[1 + face] = -scale * (conductivity + 1 / state(neighbour).density) / 2;
        entries[0] -= entries[1 + face];
      } else if (is_poisson) {
        // The boundary's value is given half a cell away.
        entries[0] += 2 * scale;
      }
    }
    return entries;
  }

  int dimensions;
  int side;
  double length;
  double time_step;
  double tolerance;
  bool is_poisson;
  std::vector<State> states;
};

}  // namespace driver
