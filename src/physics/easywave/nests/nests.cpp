#include "easywave/nests/nests.hpp"

#include <algorithm>
#include <utility>

#include "easywave/nests/drive.hpp"
#include "easywave/nests/keys.hpp"
#include "easywave/nests/lookout.hpp"
#include "easywave/nests/pace.hpp"
#include "easywave/nests/two_way/feedback.hpp"
#include "easywave/nests/window.hpp"

namespace miniapp::easywave::nests {
namespace {

double shortest_side(const coast::Geometry& cells) {
  const auto last_row = static_cast<double>(cells.lattice.nodes.y - 1);
  return std::min({cells.height(), cells.width(0), cells.width(last_row)});
}

Sea flow_of(const coast::Grid& grid) {
  const coast::State& state = grid.state();
  return {state.surface.current, state.bed, state.u.current, state.v.current};
}

Parent as_parent(const coast::Grid& grid) {
  Parent parent{grid.mesh(), false, {}};
  const auto height = static_cast<float>(grid.geometry().height());
  for (Index y = 0; y < grid.mesh().cells().y; ++y) {
    parent.rows.push_back({height, height * grid.geometry().row(y).north_face});
  }
  return parent;
}

}  // namespace

Outermost Outermost::of(coast::Grid& grid) {
  return {as_parent(grid), [&grid] { return flow_of(grid); }, &grid};
}

struct Nests::Nest {
  Nest(const coast::Model& model, const Place& place, coast::GridSetup setup,
       const Decomposition& mesh, const Parent& parent, bool two_way)
      : grid(model, std::move(setup), mesh),
        window(parent, place, mesh, model.halo(), two_way),
        drive(model, grid, place.ratio),
        pace(place.ratio, shortest_side(grid.geometry()), grid.longest_step()) {}

  coast::Grid grid;
  Window window;
  Drive drive;
  Pace pace;
  /// A linear parent has no floods to look out for.
  std::optional<Lookout> lookout;
  std::optional<Feedback> feedback;
  /// The steps that it made in its parent's last one.
  Index substeps = 1;
};

Nests::Nests(const Inputs& inputs, Outermost outermost, std::vector<coast::GridSetup> setups,
             const Meshes& meshes)
    : layout_(inputs.layout()), outermost_(std::move(outermost)) {
  const coast::Model model(inputs.parameters());
  const bool two_way = is_two_way(inputs.parameters());
  children_.push_back(children_of(layout_, 0));
  for (std::size_t k = 1; k < layout_.size(); ++k) {
    const Place& place = layout_[k];
    const Parent parent =
        place.parent == 0 ? outermost_.parent : as_parent(nest(place.parent).grid);
    nests_.push_back(
        std::make_unique<Nest>(model, place, std::move(setups[k - 1]), meshes[k], parent, two_way));
    children_.push_back(children_of(layout_, k));
    const coast::Grid* const outer = nonlinear(place.parent);
    if (outer == nullptr) continue;
    Nest& own = nest(k);
    own.lookout.emplace(*outer, place, own.pace.parent_steps_between_checks());
    if (two_way)
      own.feedback.emplace(model, own.grid, place, outer->geometry(), own.window.owned());
  }
  if (two_way && !empty()) guard_.emplace(layout_, grids());
}

Nests::~Nests() = default;

std::vector<coast::Grid*> Nests::grids() const {
  std::vector<coast::Grid*> all;
  for (std::size_t k = 0; k < layout_.size(); ++k) {
    if (nonlinear(k) != nullptr) all.push_back(nonlinear(k));
  }
  return all;
}

coast::Grid* Nests::nonlinear(std::size_t grid) const {
  return grid == 0 ? outermost_.grid : &nest(grid).grid;
}

Sea Nests::sea_of(std::size_t grid) const {
  return grid == 0 ? outermost_.sea() : flow_of(nest(grid).grid);
}

void Nests::prepare(double start) {
  if (guard_) guard_->before_step(start);
  if (!std::exchange(is_unseen_, false)) return;
  for (std::size_t k = 0; k < layout_.size(); ++k) look_at(k);
}

void Nests::follow(double start, double step) { catch_up(0, start, step); }

void Nests::look_at(std::size_t grid) {
  for (const std::size_t k : children_[grid]) {
    Nest& child = nest(k);
    const WindowView parent = child.window.open(sea_of(grid));
    child.drive.sample(parent);
    if (child.feedback) child.feedback->prepare(parent);
  }
}

void Nests::catch_up(std::size_t grid, double start, double step) {
  if (children_[grid].empty()) return;
  const Sea sea = sea_of(grid);
  // The parent's messages to all of its children leave before any of them computes.
  std::vector<WindowView> views;
  for (const std::size_t k : children_[grid]) views.push_back(nest(k).window.open(sea));
  auto view = views.begin();
  for (const std::size_t k : children_[grid]) {
    Nest& child = nest(k);
    const WindowView& parent = *view++;
    child.drive.sample(parent);
    subcycle(k, start, step);
    if (!child.feedback) continue;
    child.feedback->apply(parent, step);
    child.window.write_back(sea);
    const Box changed = layout_[k].footprint.grown(1);
    const Box owned = nonlinear(grid)->mesh().owned();
    nonlinear(grid)->touch(changed.clipped_to(owned).relative_to(owned));
  }
  if (guard_) look_at(grid);
}

void Nests::subcycle(std::size_t grid, double start, double parent_step) {
  Nest& own = nest(grid);
  if (own.pace.is_check_due()) check_step(grid, start);
  own.substeps = own.pace.steps_in(parent_step);
  const double step = parent_step / static_cast<double>(own.substeps);
  const coast::Steps all{start, step, 0, own.substeps};
  own.pace.count(own.substeps, step);
  if (children_[grid].empty() && !own.feedback) {
    own.grid.advance(all, 0, own.substeps);
    return;
  }
  for (Index k = 0; k < own.substeps; ++k) {
    own.grid.advance(all, k, 1);
    if (own.feedback) own.feedback->damp(step);
    catch_up(grid, start + static_cast<double>(k) * step, step);
  }
}

void Nests::check_step(std::size_t grid, double time) {
  Nest& own = nest(grid);
  double flood_speed = own.lookout ? own.lookout->flood_speed() : 0;
  if (const std::size_t parent = layout_[grid].parent;
      parent > 0 && own.lookout && own.lookout->sees_boundary()) {
    flood_speed = std::max(flood_speed, nest(parent).pace.flood_speed());
  }
  // A nest's limit is a Courant number of 0.7, which two-way coupling must stay well below.
  const double share = own.feedback ? 0.8 : 1;
  own.pace.check(share * own.grid.longest_step(own.pace.last_step(), time), flood_speed);
}

void Nests::add_uplift(Index phase) {
  for (const auto& own : nests_) {
    own->grid.add_uplift(phase);
    own->drive.note_bed();
  }
  is_unseen_ = true;
  if (guard_) guard_->allow_rise();
}

void Nests::add_variables(std::vector<Variable>& variables) {
  for (const auto& own : nests_) {
    for (Variable& variable : own->grid.variables()) variables.push_back(std::move(variable));
    variables.push_back(own->pace.variable(own->grid.prefix(), own->grid.mesh().comm.is_root()));
  }
  if (guard_) variables.push_back(guard_->variable());
}

void Nests::restore(const SavedState& saved) {
  for (const auto& own : nests_) {
    own->grid.restore(saved);
    own->pace.restore(own->grid.prefix(), saved);
    own->drive.note_bed();
  }
  is_unseen_ = true;
  if (guard_) guard_->restore(saved);
}

void Nests::conclude(double time, Results& results) {
  if (guard_) guard_->check(time);
  for (std::size_t k = 1; k < layout_.size(); ++k) {
    Nest& own = nest(k);
    own.grid.longest_step(own.pace.last_step(), time);
    const io::Lattice& lattice = layout_[k].lattice;
    const auto [columns, rows] = lattice.nodes;
    Results::Record row{
        {"name", layout_[k].name},
        {"parent", layout_[layout_[k].parent].name},
        {"cells", std::vector{static_cast<double>(columns), static_cast<double>(rows)}},
        {"limits", std::vector{lattice.lon(-0.5), lattice.lon(static_cast<double>(columns) - 0.5),
                               lattice.lat(-0.5), lattice.lat(static_cast<double>(rows) - 0.5)}},
        {"steps", own.pace.steps()}};
    if (own.pace.steps() > 0) row.emplace_back("shortest_step", own.pace.shortest_step());
    for (auto& value : own.grid.summary()) row.push_back(std::move(value));
    results.tables["nests"].push_back(std::move(row));
  }
}

std::vector<balance::Workload> Nests::workloads(balance::Workload outermost) const {
  std::vector<balance::Workload> all{std::move(outermost)};
  std::vector<double> steps{1};
  for (std::size_t k = 1; k < layout_.size(); ++k) {
    const Nest& own = nest(k);
    steps.push_back(steps[layout_[k].parent] * static_cast<double>(own.substeps));
    all.push_back(own.grid.blocks().workload(own.grid.mesh(), coast::cell_cost * steps.back()));
  }
  return all;
}

balance::Movable::Work Nests::work(balance::Movable::Work outermost) const {
  for (const auto& own : nests_) {
    const coast::Grid& grid = own->grid;
    outermost.done += coast::cell_cost * grid.updates();
    outermost.possible +=
        coast::cell_cost * static_cast<double>(grid.steps() * grid.mesh().owned().cells());
  }
  return outermost;
}

}  // namespace miniapp::easywave::nests
