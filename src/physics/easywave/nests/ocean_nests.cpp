#include "easywave/nests/ocean_nests.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "easywave/coast/gauges.hpp"
#include "easywave/nests/nests.hpp"

namespace miniapp::easywave::nests {
namespace {

Outermost outermost_of(const Inputs& inputs, Ocean& ocean, double step, const Decomposition& mesh) {
  const coast::Geometry geometry{inputs.grid(), false};
  const bool shift = inputs.parameters().flag("model.latitude_shift");
  Parent parent{mesh, true, {}};
  for (Index y = 0; y < mesh.cells().y; ++y) {
    const RowCoefficients row = row_coefficients(inputs.grid(), y, step, shift);
    const double north_face = geometry.width(static_cast<double>(y) + 0.5);
    parent.rows.push_back({static_cast<float>(row.m_unit * geometry.height()),
                           static_cast<float>(row.n_unit * north_face)});
  }
  return {std::move(parent), [&ocean] { return ocean.sea(); }};
}

class NestsInOcean : public OceanNests {
public:
  NestsInOcean(const Inputs& inputs, Ocean& ocean, const Timetable& timetable,
               std::vector<coast::GridSetup> setups, const Meshes& meshes)
      : ocean_(&ocean),
        timetable_(timetable),
        every_(inputs.parameters().real("pois.interval") > 0
                   ? timetable.steps_in(inputs.parameters().real("pois.interval"))
                   : 0),
        nests_(inputs, outermost_of(inputs, ocean, timetable.time_step, meshes.front()),
               std::move(setups), meshes),
        gauges_(pois_where(inputs, true), nests_.grids(), samples_after(timetable.steps),
                timetable.seconds(every_), "nested_") {}

  void advance(Index first, Index count) override {
    for (Index step = first; step < first + count; ++step) {
      // Step 0 takes no time: it only starts the ocean's fluxes.
      const double start = timetable_.seconds(step - 1);
      if (step > 0) nests_.prepare(start);
      ocean_->advance(step, 1);
      if (step > 0) nests_.follow(start, timetable_.time_step);
      if (every_ > 0 && step % every_ == 0) gauges_.record(step / every_);
    }
  }

  void add_uplift(Index phase) override { nests_.add_uplift(phase); }

  void add_variables(Index done, std::vector<Variable>& variables) override {
    nests_.add_variables(variables);
    for (Variable& series : gauges_.variables(samples_after(done))) {
      variables.push_back(std::move(series));
    }
  }

  void restore(const SavedState& saved) override {
    nests_.restore(saved);
    if (samples_after(saved.step()) > 0) gauges_.restore(saved);
  }

  void conclude(Index done, Results& results) override {
    nests_.conclude(timetable_.seconds(done - 1), results);
    std::vector<Results::Record> pois = gauges_.table(samples_after(done));
    if (!pois.empty()) results.tables["nested_pois"] = std::move(pois);
  }

  [[nodiscard]] std::vector<balance::Workload> workloads(balance::Workload ocean) const override {
    return nests_.workloads(std::move(ocean));
  }

  [[nodiscard]] balance::Movable::Work work(balance::Movable::Work ocean) const override {
    return nests_.work(ocean);
  }

private:
  [[nodiscard]] Index samples_after(Index steps) const {
    return every_ > 0 ? ceil_divide(steps, every_) : 0;
  }

  Ocean* ocean_;
  Timetable timetable_;
  /// The steps between two samples, or 0 if there is no series.
  Index every_;
  Nests nests_;
  coast::Gauges gauges_;
};

}  // namespace

std::vector<Poi> pois_where(const Inputs& inputs, bool is_nested) {
  const auto holds = [](const io::Lattice& lattice, const Poi& poi) {
    const double x = (lattice.own_longitude(poi.lon) - lattice.west) / lattice.lon_step + 0.5;
    const double y = (poi.lat - lattice.south) / lattice.lat_step + 0.5;
    return x >= 0 && y >= 0 && x < static_cast<double>(lattice.nodes.x) &&
           y < static_cast<double>(lattice.nodes.y);
  };
  const Layout& layout = inputs.layout();
  std::vector<Poi> chosen;
  for (const Poi& poi : inputs.pois()) {
    const bool is_in_nest = poi.error.empty() && !poi.index &&
                            std::any_of(layout.begin() + 1, layout.end(), [&](const Place& nest) {
                              return holds(nest.lattice, poi);
                            });
    if (is_in_nest == is_nested) chosen.push_back(poi);
  }
  return chosen;
}

std::unique_ptr<OceanNests> OceanNests::create(const Inputs& inputs, Ocean& ocean,
                                               const Timetable& timetable,
                                               std::vector<coast::GridSetup> setups,
                                               const Meshes& meshes) {
  return std::make_unique<NestsInOcean>(inputs, ocean, timetable, std::move(setups), meshes);
}

}  // namespace miniapp::easywave::nests
