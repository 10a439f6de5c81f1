#include "easywave/tsunami.hpp"
#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include "easywave/gauges/weak_waves.hpp"
#include "easywave/keys.hpp"
#include "easywave/legacy/original_files.hpp"
#include "easywave/nests/ocean_nests.hpp"
#include "easywave/nests/setups.hpp"
#include "easywave/ocean/energy_guard.hpp"
#include "easywave/source/source.hpp"
#include "easywave/variables.hpp"

namespace miniapp::easywave {
namespace {

/// The parts of the source that the time loop needs.
struct Earthquake {
  Rupture rupture;
  /// The uplift that one step of each phase adds to this rank's nodes. It is moved into the ocean.
  std::vector<Patch> uplifts;
  double greatest_uplift;
};

Earthquake earthquake_of(Groundwork& groundwork, const Bathymetry& bathymetry,
                         const Timetable& timetable, const Decomposition& mesh) {
  Source& source = groundwork.source();
  source.detect_effect(bathymetry.depth, mesh.owned());
  source.check_effect();
  const Rupture rupture(groundwork.inputs().timings(), timetable);
  if (rupture.phases().empty()) log::warn("the run ends before any fault starts to slip");
  return {rupture, source.uplifts(rupture, bathymetry.lattice, mesh.owned()), source.greatest()};
}

float arrival_threshold(const Parameters& parameters, double greatest_uplift) {
  const double given = parameters.real("ssh.arrival");
  if (given == 0) return std::numeric_limits<float>::infinity();
  return static_cast<float>(given > 0 ? given : -given * greatest_uplift);
}

class Tsunami : public balance::Movable {
public:
  Tsunami(Groundwork& groundwork, const Meshes& meshes, Bathymetry bathymetry,
          const Timetable& timetable, Earthquake quake, std::vector<coast::GridSetup> nest_setups)
      : parameters_(groundwork.inputs().parameters()),
        mesh_(meshes.front()),
        grid_(bathymetry.lattice),
        timetable_(timetable),
        quake_(std::move(quake)),
        records_(parameters_,
                 place_pois(nests::pois_where(groundwork.inputs(), false), parameters_, bathymetry,
                            mesh_),
                 timetable_, mesh_),
        guard_(bathymetry, mesh_, quake_.rupture, quake_.uplifts),
        ocean_(Ocean::create(ocean_setup(std::move(bathymetry)), mesh_)) {
    log::info(fmt::format("{}; {} steps of {:g} s; the ground moves by up to {:.3g} m",
                          grid_.limits(), timetable_.steps, timetable_.time_step,
                          quake_.greatest_uplift));
    if (!nest_setups.empty()) {
      nests_ = nests::OceanNests::create(groundwork.inputs(), *ocean_, timetable_,
                                         std::move(nest_setups), meshes);
    }
    move_floor();
    if (stands_in_for_easywave(parameters_)) {
      original_.emplace(parameters_, grid_, timetable_, mesh_, *ocean_, records_,
                        groundwork.stopwatches());
    }
  }

  Index advance(Index most) override {
    const Index first = done_;
    Index count = std::min(most, timetable_.steps - done_);
    if (original_) count = std::min(count, original_->steps_to_snapshot(done_));
    while (done_ < first + count) {
      // A check waits for the device. Made as late as this, it lets an ensemble's other members
      // launch their steps first.
      if (guard_.is_due(done_)) guard_.check(*ocean_, done_, time());
      if (done_ == next_motion_) move_floor();
      const Index end = std::min({first + count, next_motion_, guard_.next_check(done_)});
      if (nests_) {
        nests_->advance(done_, end - done_);
      } else {
        ocean_->advance(done_, end - done_);
      }
      done_ = end;
    }
    if (original_) original_->write_what_is_due(first, done_);
    return count;
  }

  [[nodiscard]] bool finished() const override { return done_ >= timetable_.steps; }
  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(done_) / static_cast<double>(timetable_.steps);
  }
  [[nodiscard]] double time() const override {
    return timetable_.seconds(std::max<Index>(done_ - 1, 0));
  }

  std::vector<Variable> variables() override {
    std::vector<Variable> all = field_variables(*ocean_, grid_, mesh_.owned());
    const auto add = [&](const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
    add(poi_variables_.gather(records_, grid_, done_, mesh_.comm.is_root()));
    all.push_back(guard_.variable());
    if (nests_) nests_->add_variables(done_, all);
    if (original_) add(original_->variables());
    return all;
  }

  void restore(const SavedState& saved) override {
    done_ = first_step_ = saved.step();
    if (done_ > timetable_.steps) {
      parameters_.refuse(duration_key(parameters_),
                         fmt::format("is less than the {:g} already simulated",
                                     parameters_.has("time.seconds") ? time() : time() / 60));
    }
    next_motion_ = quake_.rupture.next_motion(done_ - 1);
    for (const Variable& variable : field_variables(*ocean_, grid_, mesh_.owned())) {
      if ((variable.uses & Variable::checkpoint) != 0) saved.read(variable.name, variable.slab);
    }
    if (records_.samples_after(done_) > 0) records_.series().restore(saved, "poi_ssh");
    guard_.restore(saved);
    if (nests_) nests_->restore(saved);
    if (original_) original_->restore(saved);
  }

  Results conclude() override {
    const double energy_left = guard_.check(*ocean_, done_, time());
    Results results{.values = {{"time_step", timetable_.time_step},
                               {"greatest_uplift", quake_.greatest_uplift},
                               {"ssh_max", ocean_->highest_crest()},
                               {"energy_left", energy_left}}};
    add_pois(results);
    if (nests_) nests_->conclude(done_, results);
    if (original_) {
      original_->write_results(done_);
      original_->print_report();
    }
    return results;
  }

  [[nodiscard]] std::vector<balance::Workload> workloads() const override {
    return nests_ ? nests_->workloads(ocean_->workload()) : std::vector{ocean_->workload()};
  }

  [[nodiscard]] Work work() const override {
    const auto steps = static_cast<double>(done_ - first_step_);
    const Work ocean{ocean_->updates(done_), steps * static_cast<double>(mesh_.owned().cells())};
    return nests_ ? nests_->work(ocean) : ocean;
  }

private:
  [[nodiscard]] OceanSetup ocean_setup(Bathymetry bathymetry) {
    OceanSetup setup{.depth = std::move(bathymetry.depth),
                     .rotates = parameters_.flag("model.coriolis"),
                     .time_step = static_cast<float>(timetable_.time_step),
                     .zero_threshold = static_cast<float>(parameters_.real("ssh.zero")),
                     .arrival_threshold = arrival_threshold(parameters_, quake_.greatest_uplift),
                     .easywave_steps = bathymetry.boundaries.easywave_steps,
                     .uplifts = std::move(quake_.uplifts),
                     .sweep_depth = static_cast<int>(parameters_.integer("sweep.depth")),
                     .skips_still = parameters_.flag("sweep.skip_still")};
    const bool shift = parameters_.flag("model.latitude_shift");
    for (Index y = 0; y < grid_.nodes.y; ++y) {
      setup.rows.push_back(row_coefficients(grid_, y, timetable_.time_step, shift));
    }
    records_.install(setup);
    return setup;
  }

  /// Adds the sea floor's displacement since the last step to the sea surface.
  void move_floor() {
    if (const std::optional<Index> phase = quake_.rupture.phase_at(done_)) {
      ocean_->add_uplift(*phase);
      if (nests_) nests_->add_uplift(*phase);
      guard_.allow_rise();
    }
    next_motion_ = quake_.rupture.next_motion(done_);
  }

  void add_pois(Results& results) {
    const std::vector<Records::Extremes> all = records_.final_extremes(*ocean_, quake_.rupture);
    poi_variables_.keep(all);
    warn_of_weak_waves(parameters_, records_.pois().placed, all, *ocean_, mesh_);
    std::vector<std::string> moved;
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Poi& poi = records_.pois().placed[k];
      Results::Record row{{"name", poi.name},
                          {"lon", grid_.lon(poi.x)},
                          {"lat", grid_.lat(poi.y)},
                          {"depth", double{poi.depth}},
                          {"arrival_time", double{all[k].arrival}},
                          {"ssh_max", all[k].peak}};
      if (all[k].floor != 0) {
        row.insert(row.end(), {{"floor_uplift", all[k].floor},
                               {"relative_arrival_time", all[k].relative_arrival},
                               {"relative_ssh_max", all[k].relative_peak}});
      }
      // Without a cut-off, the floor moves a little at points far from the source.
      constexpr double least_motion = 1e-4;
      if (std::abs(all[k].floor) * poi.gain() > std::max(0.01 * all[k].peak, least_motion)) {
        moved.push_back(fmt::format("'{:.60}' by {:.3g} m", poi.name, all[k].floor));
      }
      results.tables["pois"].push_back(row);
    }
    if (moved.empty()) return;
    log::warn(fmt::format(
        "the source moves the sea floor at {} point(s), such as {}; their crests and arrivals "
        "include that motion, and {} relative to the floor too",
        moved.size(), moved.front(),
        parameters_.real("pois.interval") > 0 ? "the output folder's summary.json has them"
                                              : "a run that records their series gives them"));
  }

  Parameters parameters_;
  Decomposition mesh_;
  io::Lattice grid_;
  Timetable timetable_;
  Earthquake quake_;
  Records records_;
  EnergyGuard guard_;
  std::unique_ptr<Ocean> ocean_;
  /// It is null in a case without nests.
  std::unique_ptr<nests::OceanNests> nests_;
  std::optional<OriginalFiles> original_;
  PoiVariables poi_variables_;
  Index first_step_ = 0;
  Index done_ = 0;
  Index next_motion_ = 0;
};

}  // namespace

std::unique_ptr<balance::Movable> create_tsunami(Groundwork& groundwork, const Meshes& meshes) {
  const Decomposition& mesh = meshes.front();
  Inputs& inputs = groundwork.inputs();
  Bathymetry bathymetry = inputs.same_for_all_sources("bathymetry", [&] {
    return Bathymetry(inputs.parameters(), inputs.grid(), groundwork.relief(0, mesh), mesh);
  });
  const Timetable timetable(inputs.parameters(), bathymetry.time_step);
  Earthquake quake = earthquake_of(groundwork, bathymetry, timetable, mesh);
  std::vector<coast::GridSetup> nest_setups =
      nests::nest_setups(groundwork, meshes, [&](coast::GridSetup& nest, const Box& cells) {
        nest.uplifts = groundwork.source().uplifts(quake.rupture, nest.lattice, cells);
      });
  groundwork.end_set_up();
  return std::make_unique<Tsunami>(groundwork, meshes, std::move(bathymetry), timetable,
                                   std::move(quake), std::move(nest_setups));
}

}  // namespace miniapp::easywave
