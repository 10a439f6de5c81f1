#pragma once

#include <optional>
#include <span>

#include "miniapp/detail/solve/multigrid/smoother.hpp"

namespace miniapp::solve {

/// A rank restricts to the parents that it owns, whose children may lie in its first layer of ghost
/// cells. Their residual reads the second.
inline constexpr int level_halo = 2;

/// A level's vectors, and the exchanges that keep their ghost cells. It receives its y, and
/// delivers its x, on `outer`, the ranks of the next finer level. It works on `mesh`, which has
/// fewer ranks if the level is agglomerated.
template <int D>
class Level {
public:
  Level(const LevelShape<D>& level_shape, const DecompositionOf<D>& outer_mesh);

  [[nodiscard]] bool is_agglomerated() const { return agglomeration_.has_value(); }
  /// Takes y from the outer ranks. Unless it is moved, its ghost cells may be filled already.
  void receive(const Vector<D>& values, bool has_ghosts);
  /// Returns x on the outer ranks, with one layer of ghost cells.
  const Vector<D>& deliver();

  /// Makes two sweeps or more, from x = 0.
  void smooth(std::span<const float> weights);
  void restrict_residual(const Restriction<D>& to);
  /// Adds the coarse level's x, and makes the sweeps.
  void correct_and_smooth(const Vector<D>& coarse, const Transfer& map,
                          std::span<const float> weights);

  LevelShape<D> shape;
  DecompositionOf<D> outer;
  DecompositionOf<D> mesh;
  std::unique_ptr<Smoother<D>> smoother;
  Vector<D> y;
  DoubleBuffer<float, D> x;

private:
  struct Agglomeration {
    halo::Exchange<float, D> gather;
    halo::Exchange<float, D> scatter;
    halo::Exchange<float, D> outer_ghosts;
    Vector<D> x;
  };

  void sweep(std::span<const float> weights);

  halo::Exchange<float, D> faces_;
  halo::Exchange<float, D> one_layer_;
  halo::Exchange<float, D> two_layers_;
  std::optional<Agglomeration> agglomeration_;
};

}  // namespace miniapp::solve
