#include "easywave/coast/grid.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include <miniapp/device.hpp>

namespace miniapp::easywave::coast {
namespace {

std::vector<RowMetric> rows_of(const Geometry& geometry) {
  std::vector<RowMetric> rows;
  rows.reserve(geometry.lattice.nodes.y);
  for (Index y = 0; y < geometry.lattice.nodes.y; ++y) rows.push_back(geometry.row(y));
  return rows;
}

Index faces_on(Side side, const Extent& cells) { return side < south ? cells.y : cells.x; }

/// Returns `count` of the cells along a side, from the one with the face `first`.
Box edge_cells(Side side, const Extent& cells, Index first, Index count) {
  const Index x = side == east ? cells.x - 1 : 0;
  const Index y = side == north ? cells.y - 1 : 0;
  return side < south ? Box{x, x + 1, first, first + count} : Box{first, first + count, y, y + 1};
}

std::vector<OuterFace> faces_of(const Boundaries& boundaries, const Extent& cells) {
  std::vector<OuterFace> faces;
  for (const Side side : sides) {
    const Boundary::Kind kind = boundaries.at(side).kind;
    const bool is_closed = kind == Boundary::Kind::wall || kind == Boundary::Kind::nested;
    faces.insert(faces.end(), faces_on(side, cells),
                 {.depth = is_closed ? 0 : std::numeric_limits<float>::max()});
  }
  return faces;
}

}  // namespace

// A step reaches two cells.
Index steps_across_block() { return Blocks::side / 2; }

Grid::Grid(const Model& model, GridSetup setup, const Decomposition& mesh)
    : model_(model),
      mesh_(mesh),
      geometry_{setup.lattice, model.cartesian},
      prefix_(setup.prefix),
      boundaries_(std::move(setup.boundaries)),
      state_(model, setup, mesh),
      maps_(model, geometry_, prefix_, state_, mesh),
      rows_(to_device("coast: rows", rows_of(geometry_))),
      faces_(to_device("coast: outer faces", faces_of(boundaries_, mesh.cells()))),
      blocks_(mesh, model.skips_still),
      touched_(mesh.local()),
      stepper_(Stepper::create(model, mesh)),
      neighbours_(mesh, 1, halo::Corners::with, 3),
      whole_halo_(mesh, model.halo(), halo::Corners::with) {
  if (is_allocated(state_.manning)) whole_halo_({state_.manning});
  for (Patch& uplift : setup.uplifts) uplifts_.emplace_back(std::move(uplift), mesh.owned());
  spread_bed();
  for (const Side side : sides) {
    if (!boundaries_.at(side).is_driven()) continue;
    const Box edge = edge_cells(side, mesh.cells(), 0, faces_on(side, mesh.cells()));
    blocks_.keep_moving(edge.clipped_to(mesh.owned()).relative_to(mesh.owned()));
  }
}

void Grid::advance(const Steps& span, Index first, Index count) {
  StepSettings all = settings();
  all.steps = span;
  all.step = static_cast<float>(span.length);
  for (Index next = first; next < first + count;) {
    if (touched_ || steps_ == next_block_update_) {
      blocks_.update({state_.surface.current, state_.u.current, state_.v.current, state_.bed},
                     steps_, touched_.value_or(Box{}));
      touched_.reset();
      next_block_update_ = steps_ + steps_across_block();
    }
    const Index made = std::min(first + count - next, next_block_update_ - steps_);
    stepper_->advance(all, state_, next, made);
    next += made;
    steps_ += made;
  }
}

void Grid::add_uplift(Index phase) {
  const Uplift& uplift = uplifts_.at(phase);
  state_.lift(uplift);
  spread_bed();
  touch(uplift.cells);
}

double Grid::longest_step() { return limits().longest_step(mesh_); }

double Grid::longest_step(double step, double time) {
  const FlowLimits present = limits();
  const double longest = present.longest_step(mesh_);
  if (step * calm_courant <= longest || step <= present.unstable_step(mesh_)) return longest;
  const std::string grid = prefix_.empty() ? "" : " in the nest " + name();
  throw CheckError(
      fmt::format("by {:g} s, the flow{} has outgrown the step of {:.3g} s too "
                  "suddenly for it to be shortened; give a shorter time.step",
                  time, grid, step));
}

GridView Grid::view() const {
  return {state_.surface.current,
          state_.bed,
          state_.u.current,
          state_.v.current,
          rows_.data() + mesh_.owned().y0,
          static_cast<float>(geometry_.height())};
}

void Grid::fill_ghosts() {
  neighbours_({state_.surface.current, state_.u.current, state_.v.current});
}

void Grid::touch(const Box& cells) { touched_ = touched_ ? mesh_.local() : cells; }

std::vector<Variable> Grid::variables() {
  std::vector<Variable> all = maps_.variables();
  saved_outflows_ = outflows();
  const std::string name = prefix_ + "outflow";
  all.push_back({name,
                 "m3",
                 "Volume that has left through each outer face",
                 {Axis::counting(prefix_ + "outer_face", std::ssize(saved_outflows_))},
                 Slab::replicated(saved_outflows_, mesh_.comm.is_root()),
                 Variable::checkpoint});
  return all;
}

void Grid::restore(const SavedState& saved) {
  maps_.restore(saved);
  state_.surface.spare.copy_from(state_.surface.current);
  spread_bed();
  touch(mesh_.local());
  const std::vector<double> outflows = saved.read_list<double>(prefix_ + "outflow");
  std::vector<OuterFace> faces = faces_of(boundaries_, mesh_.cells());
  for (const Side side : sides) {
    for (Index k = 0; k < faces_on(side, mesh_.cells()); ++k) {
      const Box cell = edge_cells(side, mesh_.cells(), k, 1);
      const Index face = first_face(side, mesh_.cells()) + k;
      if (mesh_.owned().contains(cell.x0, cell.y0)) faces[face].outflow = outflows.at(face);
    }
  }
  device::copy_from_host(faces_.data(), faces.data(), faces.size() * sizeof(OuterFace));
}

Results::Record Grid::summary() {
  const std::vector<double> all = outflows();
  return maps_.summary(std::accumulate(all.begin(), all.end(), 0.0));
}

StepSettings Grid::settings() const {
  Edges edges{faces_.data(),
              static_cast<int>(mesh_.cells().x),
              static_cast<int>(mesh_.cells().y),
              static_cast<float>(1 / geometry_.height()),
              0,
              false};
  for (const Side side : sides) {
    if (boundaries_.at(side).kind == Boundary::Kind::wall) edges.walls |= 1U << side;
    if (boundaries_.at(side).kind == Boundary::Kind::nested) edges.is_nested = true;
  }
  return {.rows = rows_.data(),
          .height = static_cast<float>(geometry_.height()),
          .edges = edges,
          .active = blocks_.active(),
          .uniform_manning = model_.manning,
          .manning_weight = model_.has_manning_grid ? 0.5F : 0,
          .dry_depth = model_.dry_depth,
          .wet_depth = model_.wet_depth,
          .sea_level = model_.sea_level,
          .arrival_threshold = model_.arrival_threshold,
          .maps = model_.maps,
          .boundaries = &boundaries_};
}

FlowLimits Grid::limits() {
  fill_ghosts();
  FlowLimits limits{
      view(), model_.dry_depth, {}, std::ranges::any_of(boundaries_, &Boundary::is_driven)};
  for (const Side side : sides) {
    const std::vector<double>& levels = boundaries_.at(side).series.levels;
    limits.highest_levels.at(side) = levels.empty() ? -std::numeric_limits<float>::infinity()
                                                    : static_cast<float>(std::ranges::max(levels));
  }
  return limits;
}

std::vector<double> Grid::outflows() const {
  std::vector<double> volumes;
  for (const OuterFace& face : to_host(faces_)) volumes.push_back(face.outflow);
  // Each face is counted by one rank, so this sum is exact.
  mesh_.comm.sum(std::span(volumes));
  return volumes;
}

void Grid::spread_bed() { whole_halo_({state_.bed}); }

}  // namespace miniapp::easywave::coast
