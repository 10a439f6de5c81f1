#include "easywave/coast/scheme/stepper.hpp"

#include <miniapp/sweep.hpp>

#include "easywave/coast/scheme/shallow_water.hpp"

namespace miniapp::easywave::coast {
namespace {

/// Shorter tiles follow the active blocks more closely, but recompute more rows of tile overlap.
constexpr int tile_rows = on_gpu ? 48 : 128;

template <bool Rotating, bool Detailed>
class StepperOf : public Stepper {
public:
  using Kernel = ShallowWater<Rotating, Detailed>;

  StepperOf(const Model& model, const Decomposition& mesh)
      : sweep_("coast: steps", mesh, model.sweep_depth, tile_rows) {}

  void advance(const StepSettings& settings, State& state, Index first, Index count) override {
    Kernel kernel{settings};
    // The bed stands in for a field that the case does not have, and is never written.
    const auto any = [&](Field<float> State::*member) -> const Field<float>& {
      return is_allocated(state.*member) ? state.*member : state.bed;
    };
    if constexpr (Detailed) {
      sweep_.advance(kernel,
                     {state.surface, state.u, state.v, state.bed, state.peak, any(&State::arrival),
                      any(&State::manning), any(&State::trough), any(&State::peak_time),
                      any(&State::speed), any(&State::momentum_flux)},
                     count, first);
    } else {
      sweep_.advance(kernel,
                     {state.surface, state.u, state.v, state.bed, state.peak, any(&State::arrival)},
                     count, first);
    }
  }

private:
  sweep::Sweep<Kernel> sweep_;
};

/// Calls body<Rotating, Detailed>() for the model's variant.
template <class Body>
auto for_variant(const Model& model, const Body& body) {
  if (model.is_detailed()) {
    return model.rotates ? body.template operator()<true, true>()
                         : body.template operator()<false, true>();
  }
  return model.rotates ? body.template operator()<true, false>()
                       : body.template operator()<false, false>();
}

}  // namespace

int Model::halo() const {
  return for_variant(*this, [&]<bool Rotating, bool Detailed>() {
    return sweep::Sweep<ShallowWater<Rotating, Detailed>>::halo(sweep_depth);
  });
}

std::unique_ptr<Stepper> Stepper::create(const Model& model, const Decomposition& mesh) {
  return for_variant(model, [&]<bool Rotating, bool Detailed>() -> std::unique_ptr<Stepper> {
    return std::make_unique<StepperOf<Rotating, Detailed>>(model, mesh);
  });
}

Forcing StepSettings::forcing_at(Index number) const {
  const double middle = static_cast<double>(number) + 0.5;
  const double end = steps.origin + (middle + 0.5) * steps.length;
  std::array<float, sides.size()> levels{};
  unsigned held = 0;
  for (const Side side : sides) {
    const Boundary& boundary = boundaries->at(side);
    if (boundary.kind == Boundary::Kind::wave) {
      const double time = steps.origin + middle * steps.length;
      levels.at(side) = static_cast<float>(2 * boundary.series.at(time).value_or(0));
    } else if (const std::optional<double> level = boundary.series.at(end)) {
      levels.at(side) = static_cast<float>(*level);
      held |= 1U << side;
    }
  }
  const double progress =
      (middle - static_cast<double>(steps.first)) / static_cast<double>(steps.end - steps.first);
  return {static_cast<float>(end),
          static_cast<float>(progress),
          levels[west],
          levels[east],
          levels[south],
          levels[north],
          held};
}

}  // namespace miniapp::easywave::coast
