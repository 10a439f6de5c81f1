#pragma once

// One level of multigrid, in single precision:  m_P x_P + Σ_Q k_PQ (x_P − x_Q) = b_P.

#include <optional>

#include "halo/exchange.hpp"
#include "physics/tealeaf/coarsening.hpp"
#include "physics/tealeaf/operator.hpp"

namespace miniapp::tealeaf {

/// A cell's mass is the number of the mesh's cells in it.
class Masses {
public:
  explicit Masses(const LevelShape& shape)
      : width_(static_cast<float>(shape.x.width)),
        last_width_(static_cast<float>(shape.x.last_width())),
        height_(static_cast<float>(shape.y.width)),
        last_height_(static_cast<float>(shape.y.last_width())) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float of(bool has_east, bool has_north) const {
    const float width = width_;
    const float last_width = last_width_;
    const float height = height_;
    const float last_height = last_height_;
    return (has_east ? width : last_width) * (has_north ? height : last_height);
  }

private:
  float width_;
  float last_width_;
  float height_;
  float last_height_;
};

struct LevelRow {
  /// In differences: a float diagonal would lose the mass beside large face weights.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float residual(float b, const Cross<float>& x) const {
    float sum = multiply_add(-mass, x.centre, b);
    sum = multiply_add(-k.west, x.centre - x.around.west, sum);
    sum = multiply_add(k.east, x.around.east - x.centre, sum);
    sum = multiply_add(-k.south, x.centre - x.around.south, sum);
    return multiply_add(k.north, x.around.north - x.centre, sum);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float coupling() const {
    return (k.west + k.east) + (k.south + k.north);
  }

  float mass;
  Sides<float> k;
};

/// Weights are zero at the walls and beyond, as are b and x.
struct LevelMatrix {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LevelRow row(int i, int j) const {
    return {masses.of(i + 1 < walls.x1, j + 1 < walls.y1),
            {k_east(i - 1, j), k_east(i, j), k_north(i, j - 1), k_north(i, j)}};
  }

  Masses masses;
  sweep::Tile walls;
  Field<float> k_east;
  Field<float> k_north;
};

/// A level takes its b, and gives its x, on the ranks of the level above: `outer`. When it is
/// small it works on fewer: `mesh`.
class Level {
public:
  /// The weights are in the owned cells of `outer`. All fields take their halo width.
  Level(const LevelShape& level_shape, const Decomposition& outer_mesh, const Field<float>& k_east,
        const Field<float>& k_north);

  /// The largest Σk / m of any cell. Where it is small, smoothing alone solves the level.
  [[nodiscard]] double stiffness() const;

  /// Makes these values b, ghost cells included.
  void receive(const Field<float>& values);
  /// x, on the outer ranks.
  const Field<float>& deliver();

  LevelShape shape;
  Decomposition outer;
  Decomposition mesh;
  LevelMatrix matrix;
  DoubleBuffer<float> x;
  Field<float> b;

private:
  struct Gathering {
    halo::Exchange<float> inwards;
    halo::Exchange<float> outwards;
    Field<float> delivered;
  };

  /// These values where the level works, with their ghost cells. `room` is used if they must move.
  void take_in(const Field<float>& values, Field<float>& room);

  halo::Exchange<float> exchange_;
  std::optional<Gathering> gathering_;
};

}  // namespace miniapp::tealeaf
