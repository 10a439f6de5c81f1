#include "easywave/scenarios/scenarios.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "easywave/keys.hpp"
#include "easywave/scenarios/catalogue.hpp"
#include "easywave/scenarios/envelope.hpp"
#include "easywave/scenarios/point_table.hpp"
#include "easywave/scenarios/rates.hpp"

namespace miniapp::easywave {
namespace {

bool is_map(const Variable& variable) {
  return variable.axes.size() == 2 && variable.axes[0].edge && variable.axes[1].edge &&
         (variable.uses & Variable::result) != 0;
}

/// A linear ocean has a second table, for the points in its nests.
std::vector<Results::Record> points_of(const Results& results) {
  std::vector<Results::Record> points;
  for (const char* name : {"pois", "nested_pois"}) {
    const auto table = results.tables.find(name);
    if (table == results.tables.end()) continue;
    points.insert(points.end(), table->second.begin(), table->second.end());
  }
  return points;
}

/// Gathers the envelopes and the hazard of every grid, and the table of the points.
class Hazard : public Collector {
public:
  Hazard(Index scenarios, std::vector<double> rates, HazardLevels levels, Communicator comm)
      : scenarios_(scenarios),
        rates_(std::move(rates)),
        levels_(std::move(levels)),
        comm_(std::move(comm)) {}

  /// The maps are known by the ends of their names, since a nest puts its own name in front.
  void prepare(const std::vector<Variable>& variables, const Results& results) override {
    using enum Envelope::Extreme;
    for (const Variable& map : variables) {
      if (!is_map(map)) continue;
      const std::string& name = map.name;
      if (name.ends_with("ssh_max") || name.ends_with("flow_depth_max")) {
        envelopes_.emplace_back(map, greatest,
                                rates_.empty() ? std::nullopt : std::optional(levels_), comm_);
        const auto mask = std::ranges::find(variables, map.mask, &Variable::name);
        if (mask != variables.end()) envelopes_.back().leave_out(*mask);
      } else if (name.ends_with("_max")) {
        envelopes_.emplace_back(map, greatest, std::nullopt, comm_);
      } else if (name.ends_with("arrival_time") || name.ends_with("ssh_min")) {
        envelopes_.emplace_back(map, least, std::nullopt, comm_);
      } else if (name.ends_with("depth") || name.ends_with("bed")) {
        keep_relief(map);
      }
    }
    const std::vector<Results::Record> points = points_of(results);
    if (!points.empty()) points_.emplace(points, scenarios_, rates_, levels_, comm_);
  }

  void add(Index scenario, const std::vector<Variable>& variables,
           const Results& results) override {
    const double rate = rates_.empty() ? 0 : summable(rates_[scenario]);
    for (Envelope& envelope : envelopes_) {
      envelope.add(*std::ranges::find(variables, envelope.name(), &Variable::name), rate);
    }
    if (points_) points_->add(scenario, points_of(results));
  }

  std::vector<Variable> variables(const Axis& scenarios) override {
    std::vector<Variable> all = reliefs_;
    const auto add = [&](const std::vector<Variable>& more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    for (Envelope& envelope : envelopes_) add(envelope.variables());
    if (points_) add(points_->variables(scenarios));
    if (rates_.empty()) return all;
    all.push_back({"scenario_rate",
                   "year-1",
                   "Annual rate of the scenario",
                   {scenarios},
                   Slab::replicated(rates_, comm_.is_root()),
                   Variable::result});
    return all;
  }

  void restore(const SavedState& saved) override {
    for (Envelope& envelope : envelopes_) envelope.restore(saved);
    if (points_) points_->restore(saved);
  }

private:
  void keep_relief(Variable map) {
    const Box nodes = comm_.is_root() ? map.slab.box : Box{};
    relief_values_.push_back(comm_.is_root() ? values_of(map) : std::vector<float>());
    map.slab = Slab::of(nodes, relief_values_.back().data(), nodes.width());
    map.make_rows = nullptr;
    map.uses = Variable::result;
    reliefs_.push_back(std::move(map));
  }

  Index scenarios_;
  std::vector<double> rates_;
  HazardLevels levels_;
  Communicator comm_;
  std::vector<Envelope> envelopes_;
  std::optional<PointTable> points_;
  std::vector<Variable> reliefs_;
  std::vector<std::vector<float>> relief_values_;
};

bool is_on(const Parameters& parameters, const char* key) {
  return parameters.has(key) && parameters.flag(key);
}

/// An envelope takes a float for each node, and a double while the ranks join theirs.
double hazard_bytes_per_node(const Parameters& parameters, const HazardLevels& levels,
                             bool has_rates) {
  const bool floods = is_nonlinear(parameters);
  const auto curves = static_cast<double>(sizeof(double) * levels.heights.size() +
                                          sizeof(float) * levels.periods.size());
  return (floods ? 8 : 3) * sizeof(float) + sizeof(double) +
         (has_rates ? (floods ? 2 : 1) * curves : 0);
}

}  // namespace

std::shared_ptr<Ensemble> scenarios_of(const Parameters& parameters, const Communicator& comm,
                                       PlanScenario plan) {
  if (!parameters.has("scenarios")) return nullptr;
  if (stands_in_for_easywave(parameters)) {
    parameters.refuse("original.label", "is not allowed: all scenarios would write the same files");
  }
  Catalogue catalogue(parameters, comm);
  const HazardLevels levels(parameters);
  for (const char* key : {"scenarios.heights", "scenarios.return_periods"}) {
    if (!parameters.has(key) || !catalogue.rates.empty()) continue;
    parameters.refuse(key, "needs annual rates, from scenarios.rates or a column 'rate'");
  }
  const bool keeps_series = is_on(parameters, "scenarios.series");
  const bool keeps_fields = is_on(parameters, "scenarios.fields");
  // Samples do not change the linear model's steps, so they are saved if nobody reads them.
  for (Member& scenario : catalogue.scenarios) {
    if (keeps_series || is_nonlinear(parameters) || parameters.has("nests")) break;
    scenario.keys.emplace_back("pois.interval", Setting::value("0", parameters.origin()));
  }
  const auto shared = std::make_shared<SharedInputs>();
  shared->table = std::move(catalogue.table);
  const Index count = std::ssize(catalogue.scenarios);
  return std::make_shared<Ensemble>(Ensemble{
      .noun = "scenario",
      .section = "scenarios",
      .members = std::move(catalogue.scenarios),
      .plan = [=](const Parameters& own,
                  const Communicator& alone) { return to_3d(plan(own, alone, shared)); },
      .keeps =
          [=](const Variable& variable) { return is_map(variable) ? keeps_fields : keeps_series; },
      .collector =
          [=, rates = catalogue.rates](const Communicator& ranks) {
            return std::make_unique<Hazard>(count, rates, levels, ranks);
          },
      .preview = {{std::string(duration_key(parameters)),
                   Setting::value("0", parameters.origin())}},
      .collector_bytes_per_cell =
          hazard_bytes_per_node(parameters, levels, !catalogue.rates.empty())});
}

}  // namespace miniapp::easywave
