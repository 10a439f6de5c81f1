#pragma once

// Brings a parent's cells to the ranks that own the nest above them.

#include <optional>

#include <miniapp/mesh.hpp>

#include "easywave/coast/scheme/faces.hpp"
#include "easywave/nests/layout.hpp"
#include "easywave/nests/rim.hpp"
#include "easywave/nests/sea.hpp"

namespace miniapp::easywave::nests {

/// A parent's flow for kernels. The cell (0, 0) is the first of the nest's footprint.
struct WindowView {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float& level(int x, int y) const {
    return surface[first + y * pitch + x];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float bed(int x, int y) const {
    const float value = floor[first + y * pitch + x];
    return is_linear ? -value : value;
  }
  /// Returns what the parent's next step will move out of the nest through a face, in m³/s.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float outward_transport(const RimFace& face) const {
    // The face belongs to the cell west or south of it.
    const int out = face.outward > 0 ? 0 : 1;
    const int x = face.x(out);
    const int y = face.y(out);
    const int next_x = face.x(1 - out);
    const int next_y = face.y(1 - out);
    const float flow = (face.faces_x ? east : north)[first + y * pitch + x];
    const float flux = is_linear ? flow
                                 : coast::face_flux(flow, level(x, y), level(next_x, next_y),
                                                    bed(x, y), bed(next_x, next_y));
    return static_cast<float>(face.outward) * flux * (face.faces_x ? rows[y].east : rows[y].north);
  }

  float* surface;
  const float* floor;
  const float* east;
  const float* north;
  Index first;
  Index pitch;
  const FaceScales* rows;
  bool is_linear;
};

/// The window is a mesh of the parent's cells under a nest and of one ring around them. It is cut
/// as the nest is. A lone rank needs no copy, and looks at the parent itself.
class Window {
public:
  /// It reaches as far as a nest's halo of `nest_halo` cells. Unless it `is_whole`, it holds only
  /// the cells on both sides of the nest's boundary.
  Window(const Parent& parent, const Place& place, const Decomposition& nest, int nest_halo,
         bool is_whole);

  /// Fetches the parent's present flow. Collective.
  [[nodiscard]] WindowView open(const Sea& parent);
  /// Returns the changed surface of a whole window to the parent. Collective.
  void write_back(const Sea& parent);
  /// Returns this rank's cells, in the view's indices.
  [[nodiscard]] Box owned() const { return mesh_.owned().shifted(-1, -1); }

private:
  struct Copy {
    Sea sea;
    halo::Exchange<float> inward;
    std::optional<halo::Exchange<float>> outward;
  };

  Box footprint_;
  bool is_linear_;
  Decomposition mesh_;
  Kokkos::View<FaceScales*, MemorySpace> rows_;
  std::optional<Copy> copy_;
};

}  // namespace miniapp::easywave::nests
