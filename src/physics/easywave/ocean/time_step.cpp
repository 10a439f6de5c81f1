#include "easywave/ocean/time_step.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <miniapp/plugin.hpp>

#include "easywave/earth.hpp"
#include "easywave/ocean/faces.hpp"

namespace miniapp::easywave {

StepLimits::StepLimits(Parameters parameters, const io::Lattice& lattice)
    : parameters_(std::move(parameters)), lattice_(lattice) {}

void StepLimits::include(const Patch& depth, const Box& nodes) {
  const bool shift = parameters_.flag("model.latitude_shift");
  for (Index y = nodes.y0; y < nodes.y1; ++y) {
    const RowCoefficients row = row_coefficients(lattice_, y, 1, shift);
    float deepest = 0;
    float stiffest = 0;
    for (Index x = nodes.x0; x < nodes.x1; ++x) {
      if (!is_sea(depth(x, y))) continue;
      deepest = std::max(deepest, depth(x, y));
      float stiffness = 0;
      for (const Face& face : faces_of(depth, x, y, row)) stiffness += face.stiffness;
      stiffest = std::max(stiffest, stiffness);
    }
    if (deepest == 0) continue;
    const double width = lattice_.lon_step * std::abs(std::cos(radians(lattice_.lat(y))));
    const double shorter_side = metres_per_degree * std::min(width, lattice_.lat_step);
    cfl_ = std::min(cfl_, 0.8 * shorter_side / std::sqrt(gravity * deepest));
    frequency_ = std::max(frequency_, std::sqrt(2 * double{stiffest}));
  }
}

void StepLimits::reduce(const Communicator& comm) {
  cfl_ = comm.min(cfl_);
  frequency_ = comm.max(frequency_);
}

double StepLimits::stable() const {
  if (!parameters_.flag("model.coriolis")) return 2 / frequency_;
  const double poleward = std::max(-lattice_.south, lattice_.north()) + lattice_.lat_step;
  return 2 / (frequency_ + 2 * earth_rotation * std::sin(radians(std::min(poleward, 90.0))));
}

double StepLimits::wanted() const {
  if (parameters_.has("time.step")) return parameters_.real("time.step");
  constexpr std::array steps{15.0, 10.0, 5.0,  2.0,  1.0,   0.5,   0.2,
                             0.1,  0.05, 0.02, 0.01, 0.005, 0.002, 0.001};
  for (const double step : steps) {
    if (step < std::min(cfl_, stable())) return step;
  }
  return steps.back();
}

double StepLimits::checked() const {
  const Origin grid{parameters_.text("grid.file")};
  if (std::isinf(cfl_)) {
    throw InputError(grid, "the grid has no sea; heights below sea level must be negative");
  }
  if (parameters_.has("time.step")) {
    if (wanted() < stable()) return wanted();
    parameters_.refuse(
        "time.step", fmt::format("is unstable: on this grid it must be below {:.4g} s", stable()));
  }
  const double limit = std::min(cfl_, stable());
  if (wanted() < limit) return wanted();
  throw InputError(grid, fmt::format("the grid needs steps below {:.3g} s; give such a step, thin "
                                     "the grid, or crop it further from the poles",
                                     limit));
}

}  // namespace miniapp::easywave
