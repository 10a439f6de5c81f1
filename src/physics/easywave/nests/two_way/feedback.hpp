#pragma once

// Returns a nest's flow to its parent, in two-way nesting.

#include <miniapp/mesh.hpp>

#include "easywave/coast/grid.hpp"
#include "easywave/nests/window.hpp"

namespace miniapp::easywave::nests {

/// What is known of one of the parent's faces around the nest, before the parent's step.
struct FluxRegister {
  /// The volume that the nest has let out through it so far.
  double outflow;
  /// The parent's own transport out of the nest.
  float transport;
};

class Feedback {
public:
  /// It borrows the nest. `parent` is the parent's geometry.
  Feedback(const coast::Model& model, coast::Grid& nest, const Place& place,
           const coast::Geometry& parent, const Box& window_cells);

  /// Notes the fluxes before a step of the parent.
  void prepare(const WindowView& parent);
  /// Damps the nest's shortest waves, which the parent cannot carry and the coupling would amplify.
  /// It follows each of the nest's steps. Collective.
  void damp(double step);
  /// Gives the covered cells the nest's mean level (restriction), and those around them the water
  /// that the two grids disagree on (refluxing).
  void apply(const WindowView& parent, double parent_step);

private:
  coast::Grid* nest_;
  int ratio_;
  float dry_depth_;
  Box window_cells_;
  Extent footprint_;
  /// The areas of the parent's cells, from the row south of the nest on.
  Kokkos::View<double*, MemorySpace> areas_;
  Kokkos::View<FluxRegister*, MemorySpace> registers_;
};

}  // namespace miniapp::easywave::nests
