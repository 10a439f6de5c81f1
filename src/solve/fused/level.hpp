#pragma once

// One level of multigrid, in single precision:  m_P x_P + Σ_Q k_PQ (x_P − x_Q) = b_P.

#include <optional>

#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/solve/multigrid/coarsening.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"
#include "miniapp/detail/sweep/tiles.hpp"

namespace miniapp::solve::fused {

/// A cell's mass is the number of the mesh's cells in it.
class Masses {
public:
  Masses() = default;
  explicit Masses(const LevelShape<2>& shape)
      : width_(static_cast<float>(shape[0].width)),
        last_width_(static_cast<float>(shape[0].last_width())),
        height_(static_cast<float>(shape[1].width)),
        last_height_(static_cast<float>(shape[1].last_width())) {}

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

using LevelRow = FaceRow<float, 2>;

/// A field as a bare pointer, so that a level's description can itself be kept in device memory.
struct RawField {
  RawField() = default;
  explicit RawField(const Field<float>& field)
      : origin(field.origin()), pitch(static_cast<int>(field.pitch())) {}

  KOKKOS_FORCEINLINE_FUNCTION float& operator()(int i, int j) const {
    return origin[Index{j} * pitch + i];
  }

  float* origin = nullptr;
  int pitch = 0;
};

/// Weights are zero on the boundary and beyond it, as is b.
struct LevelMatrix {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LevelRow row(int i, int j) const {
    return {masses.of(i + 1 < domain.x1, j + 1 < domain.y1),
            {k_east(i - 1, j), k_east(i, j), k_north(i, j - 1), k_north(i, j)}};
  }

  Masses masses;
  sweep::Tile domain;
  RawField k_east;
  RawField k_north;
};

/// The cycle is V(4, 4): it makes this many sweeps before the coarse correction, and as many after.
inline constexpr int smoothing_sweeps = 4;

/// Tells how deep a level computes redundantly into its ghost cells. Each sweep invalidates one
/// layer of them, so a level that starts with a deep halo of b needs no other exchange in the whole
/// cycle.
struct GhostDepths {
  /// After pre-smoothing, x must be valid deep enough for the post-smoothing.
  [[nodiscard]] constexpr int smoothed() const { return solution + smoothing_sweeps; }
  /// The first sweep starts from zero, and so reads no neighbour.
  [[nodiscard]] constexpr int rhs() const { return smoothed() + smoothing_sweeps - 1; }
  /// Three more layers are read: one as tiles are widened to whole coarse cells, one by the first
  /// sweep's stencil, and one for the weights of that layer's faces.
  [[nodiscard]] constexpr int halo() const { return rhs() + 3; }

  /// The finer level, or CG, needs the final x to this depth.
  int solution;
};

/// A level receives its b, and delivers its x, on `outer`, the ranks of the next finer level. It
/// works on `mesh`, which has fewer ranks if the level is agglomerated.
class Level {
public:
  /// The weights are in the owned cells of `outer`, in fields with the halo that `wanted` needs.
  Level(const LevelShape<2>& level_shape, const Decomposition& outer_mesh, GhostDepths wanted,
        const Field<float>& east_weights, const Field<float>& north_weights);

  [[nodiscard]] LevelMatrix matrix() const;
  /// Returns the largest Σk / m of any cell. Where that is small, smoothing alone solves the level.
  [[nodiscard]] double stiffness() const;
  [[nodiscard]] bool is_agglomerated() const { return agglomeration_.has_value(); }
  /// Tells whether one rank works on the level without any exchange.
  [[nodiscard]] bool is_on_one_rank() const;

  /// Returns the field that holds b once `receive` has been given these values.
  [[nodiscard]] Field<float> rhs_for(const Field<float>& values) const;
  /// Takes b from the outer ranks, and fills its ghost cells.
  void receive(const Field<float>& values);
  /// After `deliver`, this is x on the outer ranks, with the ghost cells that were wanted.
  [[nodiscard]] const Field<float>& solution() const;
  void deliver();

  LevelShape<2> shape;
  Decomposition outer;
  Decomposition mesh;
  GhostDepths ghosts;
  Field<float> smoothed;
  Field<float> x;

private:
  struct Agglomeration {
    halo::Exchange<float> gather;
    halo::Exchange<float> scatter;
    Field<float> rhs;
    Field<float> solution;
  };

  Field<float> k_east_;
  Field<float> k_north_;
  std::optional<halo::Exchange<float>> exchange_;
  std::optional<Agglomeration> agglomeration_;
};

}  // namespace miniapp::solve::fused
