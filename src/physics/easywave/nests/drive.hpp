#pragma once

// Drives a nest's boundary by its parent. Each outer face follows Flather's condition,
//
//     T = T₀ + K·(η − η_ext)
//
// with the transport T₀ and the level η_ext of the parent, so that waves which only the nest has
// can leave it. The terms depend on the parent and on the nest's bed, but not on the nest's flow.

#include <miniapp/mesh.hpp>

#include "easywave/coast/grid.hpp"
#include "easywave/nests/window.hpp"

namespace miniapp::easywave::nests {

/// What the parent gives one of the nest's outer faces at one time.
struct Sample {
  float level;
  /// It is that of the parent's next step.
  float transport;
  float depth;
};

class Drive {
public:
  /// It borrows the nest. Collective.
  Drive(const coast::Model& model, coast::Grid& nest, int ratio);

  /// Must be called when the nest's bed has moved. Collective; it waits for the device.
  void note_bed();
  /// Samples the parent, and sets the nest's faces for the time since the last call. Call it
  /// after each of the parent's steps, and also when anything else has changed the parent.
  void sample(const WindowView& parent);

private:
  coast::Grid* nest_;
  int ratio_;
  float wet_depth_;
  /// The nest's cells that this rank computes, ghost cells included.
  Box computed_;
  /// Every rank has the bed of all edge cells.
  Kokkos::View<float*, MemorySpace> beds_;
  Kokkos::View<Sample*, MemorySpace> samples_;
};

}  // namespace miniapp::easywave::nests
