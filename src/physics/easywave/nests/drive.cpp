#include "easywave/nests/drive.hpp"

#include <span>
#include <vector>

#include <miniapp/device.hpp>

#include "easywave/nests/rim.hpp"

namespace miniapp::easywave::nests {
namespace {

struct DriveFaces {
  KOKKOS_FUNCTION void operator()(Index number) const {
    const RimFace face(static_cast<int>(number), columns, rows);
    if (!computed.contains(face.x(), face.y())) return;
    const RimFace coarse = face.coarsened(ratio);
    const int part = face.along - coarse.along * ratio;
    const Sample before = samples[number];
    const Sample now{level(coarse, part), transport(coarse, beds + number - part, part),
                     depth(coarse, 0)};
    samples[number] = now;
    coast::OuterFace& outer = faces[number];
    outer.transport = before.transport;
    outer.level_before = before.level;
    outer.level_after = now.level;
    outer.depth = smaller(before.depth, now.depth);
  }

  /// Returns the depth of the water that the parent's cells on both sides of a face have in common.
  /// It is 0 for a film on a slope, whose level says nothing of the sea's beside it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float depth(const RimFace& face, int aside) const {
    const float lower = smaller(level_at(face, 0, aside), level_at(face, 1, aside));
    const float inside = lower - parent.bed(face.x(0, aside), face.y(0, aside));
    const float outside = lower - parent.bed(face.x(1, aside), face.y(1, aside));
    return inside > wet_depth && outside > wet_depth ? smaller(inside, outside) : 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float level_at(const RimFace& face, int out,
                                                           int aside) const {
    return parent.level(face.x(out, aside), face.y(out, aside));
  }

  /// Interpolates the parent's level to the centre of an edge cell: linearly across the boundary,
  /// and with a centred slope along it where all is wet.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float level(const RimFace& face, int part) const {
    const float width = 1 / static_cast<float>(ratio);
    const auto across = [&](int aside) {
      const float inside = level_at(face, 0, aside);
      return inside + (1 - width) / 2 * (level_at(face, 1, aside) - inside);
    };
    const bool is_wet = depth(face, -1) > 0 && depth(face, 1) > 0;
    const float slope = is_wet ? (across(1) - across(-1)) / 2 : 0;
    return across(0) + slope * ((static_cast<float>(part) + 0.5F) * width - 0.5F);
  }

  /// Shares the parent's transport out of the nest among the edge cells, in proportion to their
  /// depths below the level upwind.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float transport(const RimFace& face, const float* bed,
                                                            int part) const {
    const float whole = parent.outward_transport(face);
    const float upwind = level_at(face, whole > 0 ? 0 : 1, 0);
    float depths = 0;
    for (int k = 0; k < ratio; ++k) depths += larger(upwind - bed[k], 0.0F);
    return depths > 0 ? whole * (larger(upwind - bed[part], 0.0F) / depths) : 0;
  }

  WindowView parent;
  coast::OuterFace* faces;
  Sample* samples;
  const float* beds;
  Box computed;
  int columns;
  int rows;
  int ratio;
  float wet_depth;
};

}  // namespace

Drive::Drive(const coast::Model& model, coast::Grid& nest, int ratio)
    : nest_(&nest),
      ratio_(ratio),
      wet_depth_(10 * model.dry_depth),
      computed_(nest.mesh().owned().empty() ? Box{} : nest.mesh().owned().grown(model.halo())),
      beds_("nests: edge beds", rim_faces(nest.mesh().cells())),
      samples_("nests: samples", beds_.size()) {
  note_bed();
}

void Drive::note_bed() {
  const Decomposition& mesh = nest_->mesh();
  const Field<float> bed = nest_->view().bed;
  const Box owned = mesh.owned();
  const auto columns = static_cast<int>(mesh.cells().x);
  const auto rows = static_cast<int>(mesh.cells().y);
  float* const beds = beds_.data();
  for_each_index(
      "nests: edge beds", rim_faces(mesh.cells()), KOKKOS_LAMBDA(Index number) {
        const RimFace face(static_cast<int>(number), columns, rows);
        const auto i = static_cast<int>(face.x() - owned.x0);
        const auto j = static_cast<int>(face.y() - owned.y0);
        beds[number] = owned.contains(face.x(), face.y()) ? bed(i, j) : 0;
      });
  if (mesh.comm.size() == 1) return;
  // One rank owns each cell, so this sum is exact.
  const std::vector<float> mine = to_host(beds_);
  std::vector<double> sums(mine.begin(), mine.end());
  mesh.comm.sum(std::span(sums));
  const std::vector<float> all(sums.begin(), sums.end());
  device::copy_from_host(beds, all.data(), all.size() * sizeof(float));
}

void Drive::sample(const WindowView& parent) {
  if (computed_.empty()) return;
  const Extent cells = nest_->mesh().cells();
  for_each_index(
      "nests: drive", rim_faces(cells),
      DriveFaces{parent, nest_->faces(coast::west), samples_.data(), beds_.data(), computed_,
                 static_cast<int>(cells.x), static_cast<int>(cells.y), ratio_, wet_depth_});
}

}  // namespace miniapp::easywave::nests
