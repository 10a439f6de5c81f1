#include "easywave/coast/simulation.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "easywave/coast/clock.hpp"
#include "easywave/coast/earthquake.hpp"
#include "easywave/coast/gauges.hpp"
#include "easywave/coast/grid.hpp"
#include "easywave/keys.hpp"
#include "easywave/nests/nests.hpp"
#include "easywave/nests/setups.hpp"

namespace miniapp::easywave::coast {
namespace {

class Inundation : public balance::Movable {
public:
  Inundation(const Inputs& inputs, GridSetup setup, std::vector<GridSetup> nest_setups,
             Earthquake quake, double greatest_uplift, const Meshes& meshes)
      : quake_(std::move(quake)),
        greatest_uplift_(greatest_uplift),
        grid_(Model(inputs.parameters()), std::move(setup), meshes.front()),
        nests_(inputs, nests::Outermost::of(grid_), std::move(nest_setups), meshes),
        clock_(inputs.parameters(), nests_.step_share() * grid_.longest_step()),
        gauges_(inputs.pois(), nests_.grids(), clock_.most_samples(),
                inputs.parameters().real("pois.interval")) {
    log::info(fmt::format("{}; {:g} s in steps of {:.3g} s", grid_.geometry().limits(),
                          clock_.duration(), clock_.shortest_step()));
    gauges_.record(0);
  }

  Index advance(Index most) override {
    Index made = 0;
    while (made < most && !finished()) {
      if (clock_.is_check_due())
        clock_.check(nests_.step_share() * grid_.longest_step(clock_.step(), time()));
      const Index count = std::min({nests_.empty() ? most - made : 1, clock_.steps_ahead(),
                                    quake_.steps_ahead(time(), clock_.step())});
      nests_.prepare(time());
      grid_.advance(clock_.origin(), clock_.step(), count, clock_.first());
      nests_.follow(time(), clock_.step());
      clock_.advance(count);
      made += count;
      while (const std::optional<Index> phase = quake_.take_motion(time())) {
        grid_.add_uplift(*phase);
        nests_.add_uplift(*phase);
      }
      if (const std::optional<Index> sample = clock_.sample_due()) gauges_.record(*sample);
    }
    return made;
  }

  [[nodiscard]] bool finished() const override { return clock_.finished(); }
  [[nodiscard]] double fraction_done() const override {
    return finished() ? 1 : time() / clock_.duration();
  }
  [[nodiscard]] double time() const override { return clock_.time(); }

  std::vector<Variable> variables() override {
    std::vector<Variable> all = grid_.variables();
    nests_.add_variables(all);
    for (Variable& series : gauges_.variables(clock_.samples())) all.push_back(std::move(series));
    all.push_back(clock_.variable(grid_.mesh().comm.is_root()));
    return all;
  }

  void restore(const SavedState& saved) override {
    clock_.restore(saved);
    quake_.skip_to(time());
    grid_.restore(saved);
    nests_.restore(saved);
    gauges_.restore(saved);
  }

  Results conclude() override {
    // The steps since the last check must have been stable too.
    grid_.longest_step(clock_.step(), time());
    Results results{
        .values = {{"time_step", clock_.shortest_step()}, {"greatest_uplift", greatest_uplift_}}};
    for (auto& value : grid_.summary()) results.values.push_back(std::move(value));
    nests_.conclude(time(), results);
    std::vector<Results::Record> pois = gauges_.table(clock_.samples());
    if (!pois.empty()) results.tables["pois"] = std::move(pois);
    return results;
  }

  [[nodiscard]] std::vector<balance::Workload> workloads() const override {
    return nests_.workloads(grid_.blocks().workload(grid_.mesh(), cell_cost));
  }

  [[nodiscard]] Work work() const override {
    const auto all = static_cast<double>(grid_.steps() * grid_.mesh().owned().cells());
    return nests_.work({cell_cost * grid_.updates(), cell_cost * all});
  }

private:
  Earthquake quake_;
  double greatest_uplift_;
  Grid grid_;
  nests::Nests nests_;
  Clock clock_;
  Gauges gauges_;
};

}  // namespace

std::unique_ptr<balance::Movable> create_inundation(Groundwork& groundwork, const Meshes& meshes) {
  const Decomposition& mesh = meshes.front();
  Inputs& inputs = groundwork.inputs();
  const Parameters& parameters = inputs.parameters();
  const Model model(parameters);
  const Box owned = mesh.owned();
  Patch bed = groundwork.relief(0, mesh);
  check_nodata(parameters, bed, owned, mesh.comm);
  const double step = mesh.comm.min(still_water_step(model, inputs.grid(), bed, owned));
  GridSetup setup = grid_setup(parameters, inputs.grid(), std::move(bed), mesh);
  setup.boundaries = read_boundaries(parameters, mesh.comm);
  check_start(parameters, step, setup.boundaries, setup.has_initial_state);
  Earthquake quake(inputs, step);
  double greatest_uplift = 0;
  if (has_source(parameters)) {
    Source& source = groundwork.source();
    source.detect_effect(still_depth(model, setup.bed), owned);
    source.check_effect();
    if (quake.phases() == 0) log::warn("the run ends before any fault starts to slip");
    quake.install(source, setup, owned);
    greatest_uplift = source.greatest();
  }
  std::vector<GridSetup> nest_setups =
      nests::nest_setups(groundwork, meshes, [&](GridSetup& nest, const Box& cells) {
        if (has_source(parameters)) quake.install(groundwork.source(), nest, cells);
      });
  groundwork.end_set_up();
  return std::make_unique<Inundation>(inputs, std::move(setup), std::move(nest_setups),
                                      std::move(quake), greatest_uplift, meshes);
}

}  // namespace miniapp::easywave::coast
