#include "easywave/nests/two_way/feedback.hpp"

#include <vector>

#include "easywave/nests/rim.hpp"

namespace miniapp::easywave::nests {
namespace {

std::vector<double> areas_around(const Box& footprint, const coast::Geometry& parent) {
  std::vector<double> areas;
  for (Index y = footprint.y0 - 1; y <= footprint.y1; ++y) areas.push_back(parent.area(y));
  return areas;
}

/// The nest's faces are numbered like the parent's around it, `ratio` to each.
KOKKOS_FORCEINLINE_FUNCTION double outflow_through(Index face, const coast::OuterFace* fine,
                                                   int ratio) {
  double sum = 0;
  for (int k = 0; k < ratio; ++k) sum += fine[face * ratio + k].outflow;
  return sum;
}

}  // namespace

Feedback::Feedback(const coast::Model& model, coast::Grid& nest, const Place& place,
                   const coast::Geometry& parent, const Box& window_cells)
    : nest_(&nest),
      ratio_(place.ratio),
      dry_depth_(model.dry_depth),
      window_cells_(window_cells),
      footprint_(place.footprint.extent()),
      areas_(to_device("nests: areas", areas_around(place.footprint, parent))),
      registers_("nests: flux registers", rim_faces(footprint_)) {}

void Feedback::prepare(const WindowView& parent) {
  const auto columns = static_cast<int>(footprint_.x);
  const auto rows = static_cast<int>(footprint_.y);
  const Box mine = window_cells_;
  const int ratio = ratio_;
  const coast::OuterFace* const fine = nest_->faces(coast::west);
  FluxRegister* const registers = registers_.data();
  for_each_index(
      "nests: note fluxes", rim_faces(footprint_), KOKKOS_LAMBDA(Index number) {
        const RimFace face(static_cast<int>(number), columns, rows);
        if (!mine.contains(face.x(), face.y())) return;
        registers[number] = {outflow_through(number, fine, ratio), parent.outward_transport(face)};
      });
}

/// The pressure gradient looks a little ahead in time, which damps the divergence:
///
///     u′ = u − 0.1·gΔt·∇(η′ − η)
void Feedback::damp(double step) {
  nest_->fill_ghosts();
  const Field<float> before = nest_->state().surface.spare;
  const coast::GridView flow = nest_->view();
  const Decomposition& mesh = nest_->mesh();
  const Box last = box_of(mesh.cells()).shifted(-1, -1).relative_to(mesh.owned());
  const auto weight = static_cast<float>(0.1 * gravity * step);
  const float dry_depth = dry_depth_;
  for_each_cell(
      "nests: damp", mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const float rise = flow.surface(i, j) - before(i, j);
        if (flow.depth(i, j) <= dry_depth) return;
        if (i < last.x1 && flow.u(i, j) != 0 && flow.depth(i + 1, j) > dry_depth) {
          const float next = flow.surface(i + 1, j) - before(i + 1, j);
          flow.u(i, j) -= weight * flow.rows[j].inverse_width * (next - rise);
        }
        if (j < last.y1 && flow.v(i, j) != 0 && flow.depth(i, j + 1) > dry_depth) {
          const float next = flow.surface(i, j + 1) - before(i, j + 1);
          flow.v(i, j) -= weight / flow.height * (next - rise);
        }
      });
}

void Feedback::apply(const WindowView& parent, double parent_step) {
  const auto columns = static_cast<int>(footprint_.x);
  const auto rows = static_cast<int>(footprint_.y);
  const Box mine = window_cells_;
  const int ratio = ratio_;
  const float dry_depth = dry_depth_;
  const coast::GridView flow = nest_->view();
  const auto first_x = static_cast<int>(nest_->mesh().owned().x0);
  const auto first_y = static_cast<int>(nest_->mesh().owned().y0);
  for_each_cell(
      "nests: restrict", mine.clipped_to(box_of(footprint_)), KOKKOS_LAMBDA(int x, int y) {
        float levels = 0;
        float wet = 0;
        for (int j = y * ratio - first_y; j < (y + 1) * ratio - first_y; ++j) {
          for (int i = x * ratio - first_x; i < (x + 1) * ratio - first_x; ++i) {
            if (flow.depth(i, j) <= dry_depth) continue;
            levels += flow.surface(i, j);
            wet += 1;
          }
        }
        const float bed = parent.bed(x, y);
        float& level = parent.level(x, y);
        level = wet > 0 ? larger(levels / wet, bed) : smaller(level, bed + dry_depth);
      });

  const coast::OuterFace* const fine = nest_->faces(coast::west);
  const FluxRegister* const registers = registers_.data();
  const double* const areas = areas_.data() + 1;
  for_each_index(
      "nests: reflux", rim_faces(footprint_), KOKKOS_LAMBDA(Index number) {
        const RimFace face(static_cast<int>(number), columns, rows);
        if (!mine.contains(face.x(), face.y())) return;
        const double owed = outflow_through(number, fine, ratio) - registers[number].outflow -
                            parent_step * registers[number].transport;
        float& level = parent.level(face.x(1), face.y(1));
        level = larger(level + static_cast<float>(owed / areas[face.y(1)]),
                       smaller(parent.bed(face.x(1), face.y(1)), level));
      });
}

}  // namespace miniapp::easywave::nests
