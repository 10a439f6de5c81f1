// A tsunami's travel across the open sea, from the earthquake to the coasts.

#include <limits>
#include <optional>

#include "core/log.hpp"
#include "physics/easywave/flags.hpp"
#include "physics/easywave/keys.hpp"
#include "physics/easywave/original_files.hpp"
#include "physics/easywave/source.hpp"
#include "physics/easywave/variables.hpp"

namespace miniapp::easywave {
namespace {

int sweep_depth(const Parameters& parameters) {
  return static_cast<int>(parameters.integer("sweep.depth"));
}

float arrival_height(const Parameters& parameters, const Source& source) {
  const double given = parameters.real("ssh.arrival");
  if (given == 0) return std::numeric_limits<float>::infinity();
  return static_cast<float>(given > 0 ? given : -given * source.greatest());
}

class Tsunami : public Simulation {
public:
  Tsunami(const Parameters& parameters, const Decomposition& mesh, Bathymetry bathymetry)
      : parameters_(parameters),
        mesh_(mesh),
        grid_(bathymetry.lattice),
        timetable_(parameters, bathymetry.time_step),
        source_(parameters, bathymetry, mesh),
        records_(parameters, place_pois(parameters, bathymetry, mesh), timetable_, mesh),
        ocean_(Ocean::create(ocean_setup(std::move(bathymetry.depth)), mesh)) {
    log::info(fmt::format("{}; {} steps of {:g} s; the ground moves by up to {:.3g} m",
                          grid_.limits(), timetable_.steps, timetable_.time_step,
                          source_.greatest()));
    move_floor();
    if (parameters.has("original.label")) {
      original_.emplace(parameters, grid_, timetable_, mesh, *ocean_, records_);
    }
  }

  Index advance(Index most) override {
    if (done_ == next_motion_) move_floor();
    Index count = std::min({most, timetable_.steps - done_, next_motion_ - done_});
    if (original_) count = std::min(count, original_->steps_to_snapshot(done_));
    ocean_->advance(done_, count);
    done_ += count;
    if (original_) original_->write_what_is_due(done_);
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
    add(poi_variables_.gather(records_, *ocean_, grid_, done_, mesh_.comm.is_root()));
    if (original_) add(original_->variables());
    return all;
  }

  void restore(const SavedState& saved) override {
    done_ = first_step_ = saved.step();
    if (done_ > timetable_.steps) {
      parameters_.refuse("time.minutes",
                         fmt::format("is less than the {:g} already simulated", time() / 60));
    }
    next_motion_ = source_.next_motion(done_ - 1, timetable_.time_step);
    for (const Variable& variable : field_variables(*ocean_, grid_, mesh_.owned())) {
      if ((variable.uses & Variable::checkpoint) != 0) saved.read(variable.name, variable.slab);
    }
    records_.restore_series(*ocean_, saved);
    if (original_) original_->restore(saved);
  }

  Results conclude() override {
    Results results{.values = {{"time_step", timetable_.time_step},
                               {"greatest_uplift", source_.greatest()},
                               {"ssh_max", highest_crest()}}};
    add_work(results);
    const std::vector<Records::Extremes> extremes = records_.extremes(*ocean_);
    for (std::size_t k = 0; k < extremes.size(); ++k) {
      const Poi& poi = records_.pois().placed[k];
      results.tables["pois"].push_back({{"name", poi.name},
                                        {"lon", grid_.lon(poi.x)},
                                        {"lat", grid_.lat(poi.y)},
                                        {"depth", double{poi.depth}},
                                        {"arrival_time", double{extremes[k].arrival}},
                                        {"ssh_max", extremes[k].peak}});
    }
    if (original_) {
      original_->write_results(done_);
      original_->print_report();
    }
    return results;
  }

private:
  [[nodiscard]] OceanSetup ocean_setup(Patch depth) const {
    OceanSetup setup{.depth = std::move(depth),
                     .rotates = parameters_.flag("model.coriolis"),
                     .time_step = static_cast<float>(timetable_.time_step),
                     .least_height = static_cast<float>(parameters_.real("ssh.zero")),
                     .arrival_height = arrival_height(parameters_, source_),
                     .sweep_depth = sweep_depth(parameters_),
                     .skips_still = parameters_.flag("sweep.skip_still")};
    const bool shift = parameters_.flag("model.latitude_shift");
    for (Index y = 0; y < grid_.nodes.y; ++y) {
      setup.rows.push_back(row_coefficients(grid_, y, timetable_.time_step, shift));
    }
    records_.install(setup);
    return setup;
  }

  /// Gives the sea the floor's motion since the last step.
  void move_floor() {
    ocean_->lift(source_.uplift_between(timetable_.seconds(done_ - 1), timetable_.seconds(done_)));
    next_motion_ = source_.next_motion(done_, timetable_.time_step);
  }

  [[nodiscard]] double highest_crest() const {
    constexpr double absurd_growth = 1e6;
    const double crest = ocean_->highest_crest();
    if (crest < absurd_growth * source_.greatest()) return crest;
    throw RunError("the waves have grown without bound; try a shorter time step");
  }

  /// How much skipping has saved, and how evenly the rest was shared.
  void add_work(Results& results) const {
    const auto steps = static_cast<double>(done_ - first_step_);
    if (steps == 0) return;
    const double mine = ocean_->updates(done_);
    const double all = mesh_.comm.sum(mine);
    results.values.emplace_back("computed_fraction", all / (steps * box_of(grid_.nodes).cells()));
    results.values.emplace_back("work_imbalance", mesh_.comm.max(mine) * mesh_.comm.size() / all);
    // The sweeps count the bytes of every node.
    if (mine > 0) traffic().memory_bytes *= mine / (steps * mesh_.owned().cells());
    if (mine == 0) traffic().memory_bytes = 0;
  }

  Parameters parameters_;
  Decomposition mesh_;
  io::Lattice grid_;
  Timetable timetable_;
  Source source_;
  Records records_;
  std::unique_ptr<Ocean> ocean_;
  std::optional<OriginalFiles> original_;
  PoiVariables poi_variables_;
  Index first_step_ = 0;
  Index done_ = 0;
  Index next_motion_ = 0;
};

Plan plan(const Parameters& parameters, const Communicator& comm) {
  const bool rotates = parameters.flag("model.coriolis");
  Plan plan{.halo = Ocean::halo(rotates, sweep_depth(parameters)),
            .bytes_per_cell = Ocean::bytes_per_node,
            .stride = Ocean::stride(rotates, sweep_depth(parameters))};
  comm.on_root([&] {
    const Relief relief(parameters);
    plan.cells = relief.window().lattice().nodes;
    plan.periodic.x = relief.window().circles_globe();
  });
  comm.broadcast_value(plan.cells);
  comm.broadcast_value(plan.periodic);
  if (parameters.has("original.label") &&
      std::max(plan.cells.x, plan.cells.y) > io::surfer6_longest_side) {
    parameters.refuse("grid.file",
                      fmt::format("has more than the {} nodes on a side that easyWave's "
                                  "files can hold; use a YAML case",
                                  io::surfer6_longest_side));
  }
  read_faults(parameters, comm);
  plan.partition = [=, nodes = plan.cells](const Split& split) {
    return split_by_sea(parameters, nodes, split, comm);
  };
  return plan;
}

/// The same sea for the same time, on a finer grid.
void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  const Extent nodes = Relief(parameters).window().lattice().nodes;
  const Extent finer = enlarged(nodes, factor);
  keys.set("grid.nodes", finer);
  if (!parameters.has("time.step")) return;
  const double refinement = static_cast<double>(finer.y) / static_cast<double>(nodes.y);
  keys.set("time.step", fmt::format("{}", parameters.real("time.step") / refinement),
           parameters.origin("time.step"));
}

const Registration registration({
    .name = "easywave",
    .summary = "Tsunami propagation by the linear long-wave equations, as in easyWave",
    .schema = schema(),
    .plan = plan,
    .create = [](const Parameters& parameters,
                 const Decomposition& mesh) -> std::unique_ptr<Simulation> {
      return std::make_unique<Tsunami>(parameters, mesh, Bathymetry(parameters, mesh));
    },
    .enlarge = enlarge,
    .original_forms = {{"easywave",
                        "easywave -grid FILE -source FILE -time MINUTES [FLAGS] [OPTIONS]",
                        [](const std::vector<std::string>& arguments,
                           const Communicator& /*comm*/) { return translate_flags(arguments); }}},
});

}  // namespace
}  // namespace miniapp::easywave
