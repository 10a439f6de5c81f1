#pragma once

// What lessons 1 and 2 share: all but the step itself. They solve
//
//     ∂u/∂t = κ ∇²u
//
// on the periodic unit square. The solution u = exp(−8π²κt) sin 2πx sin 2πy gives the initial
// state, and the error at the end.

#include <cmath>
#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>
#include <numbers>

namespace lessons {

using namespace miniapp;

inline Schema diffusion_keys() {
  return {
      Key::integer("mesh.cells", "Cells in x and y").list_of(2).at_least(1).at_most(longest_side),
      Key::real("diffusivity", "κ").in("m2/s").above(0).by_default(1),
      Key::real("time.step", "Length of a step").in("s").above(0),
      Key::integer("time.steps", "Steps to make").at_least(1).adjustable()};
}

/// The diffusion numbers κ Δt / Δx² and κ Δt / Δy².
struct DiffusionNumbers {
  explicit DiffusionNumbers(const Parameters& parameters) {
    const Extent cells = parameters.extent("mesh.cells");
    const double spread = parameters.real("diffusivity") * parameters.real("time.step");
    x = spread * std::pow(cells.x, 2);
    y = spread * std::pow(cells.y, 2);
  }

  double x;
  double y;
};

inline Plan diffusion_plan(const Parameters& parameters, int halo, Index stride = 1) {
  const DiffusionNumbers r(parameters);
  if (r.x + r.y > 0.5) {
    const double limit = parameters.real("time.step") * 0.5 / (r.x + r.y);
    parameters.refuse("time.step", fmt::format("is above the stability limit of {:g} s", limit));
  }
  return {.cells = parameters.extent("mesh.cells"),
          .periodic = {.x = true, .y = true},
          .halo = halo,
          .bytes_per_cell = 2 * sizeof(double),
          .stride = stride};
}

/// amplitude · sin 2πx sin 2πy at the centre of the local cell (i, j).
struct Mode {
  KOKKOS_FUNCTION double operator()(int i, int j) const {
    constexpr double turn = 2 * std::numbers::pi;
    const double x = (owned.x0 + i + 0.5) / cells.x;
    const double y = (owned.y0 + j + 0.5) / cells.y;
    return amplitude * math::sin(turn * x) * math::sin(turn * y);
  }

  Extent cells;
  Box owned;
  double amplitude;
};

void assign(const Field<double>& u, const Mode& mode, const Decomposition& mesh);
/// The largest difference in any cell.
double distance(const Field<double>& u, const Mode& mode, const Decomposition& mesh);

class Diffusion : public Simulation {
public:
  Diffusion(const Parameters& parameters, const Decomposition& mesh, int halo)
      : mesh_(mesh),
        diffusivity_(parameters.real("diffusivity")),
        time_step_(parameters.real("time.step")),
        steps_(parameters.integer("time.steps")),
        u_("u", mesh, halo) {
    assign(u_.current, solution(0), mesh);
  }

  Index advance(Index most) override {
    const Index count = std::min(most, steps_ - done_);
    make_steps(u_, count);
    done_ += count;
    return count;
  }

  [[nodiscard]] bool finished() const override { return done_ >= steps_; }
  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(done_) / steps_;
  }
  [[nodiscard]] double time() const override { return done_ * time_step_; }

  std::vector<Variable> variables() override {
    const auto [columns, rows] = mesh_.cells();
    const std::vector axes{Axis::uniform("y", "m", rows, 0, 1.0 / rows),
                           Axis::uniform("x", "m", columns, 0, 1.0 / columns)};
    return {{"u", "K", "Temperature", axes, u_.current.slab(),
             Variable::output | Variable::checkpoint}};
  }

  void restore(const SavedState& saved) override {
    saved.read("u", u_.current.slab());
    done_ = saved.step();
  }

  Results conclude() override {
    return {.values = {{"error", distance(u_.current, solution(time()), mesh_)}}};
  }

private:
  virtual void make_steps(DoubleBuffer<double>& u, Index count) = 0;

  [[nodiscard]] Mode solution(double time) const {
    const double decay = 8 * std::numbers::pi * std::numbers::pi * diffusivity_;
    return {mesh_.cells(), mesh_.owned(), std::exp(-decay * time)};
  }

  Decomposition mesh_;
  double diffusivity_;
  double time_step_;
  Index steps_;
  Index done_ = 0;
  DoubleBuffer<double> u_;
};

}  // namespace lessons
