#include "easywave/balance/balancing.hpp"

#include <utility>
#include <vector>

#include <miniapp/device.hpp>

#include "easywave/coast/model.hpp"
#include "easywave/keys.hpp"

namespace miniapp::easywave {
namespace {

/// A restart moves the relief and the state through the host. That takes about 60 ns a node,
/// in which a CPU core makes 100 updates, and a GPU 16,000.
double restart_cost() { return device::is_gpu() ? 16'000 : 100; }

balance::CutRules cut_rules(const Parameters& parameters, const Decomposition& mesh) {
  // A box that is narrower than an active block would switch the skipping off.
  balance::CutRules rules{.least_side = device::is_gpu() ? 32 : 16, .overlap = 4};
  if (parameters.has("parallel.ranks")) rules.split = mesh.partition.split();
  return rules;
}

/// A nest is cut between its parent's cells. A box with fewer cells than these would spend more on
/// messages, or a GPU's launches, than on its steps.
balance::CutRules nest_rules(balance::CutRules rules, Index ratio) {
  return {.least_side = round_up(rules.least_side, ratio),
          .least_cells = device::is_gpu() ? Index{1} << 19 : Index{1} << 11,
          .overlap = rules.overlap,
          .multiple = ratio};
}

/// The first cuts of a nest take all of its cells as active, and its steps as `ratio` to one.
void add_nests(std::vector<balance::MovableMesh>& meshes, const Inputs& inputs, int ranks) {
  const nests::Layout& layout = inputs.layout();
  const double bytes_per_cell = coast::Model(inputs.parameters()).bytes_per_cell();
  const double outer_cost = is_nonlinear(inputs.parameters()) ? coast::cell_cost : 1;
  const balance::MovableMesh outermost = meshes.front();
  std::vector<double> loads = balance::costs_of(
      outermost.partition, {inputs.grid().nodes, outer_cost}, outermost.rules, ranks);
  std::vector<double> costs{coast::cell_cost};
  for (auto place = layout.begin() + 1; place != layout.end(); ++place) {
    costs.push_back(costs[place->parent] * place->ratio);
    const balance::CutRules rules = nest_rules(outermost.rules, place->ratio);
    meshes.push_back(
        {balance::balanced_partition({place->lattice.nodes, costs.back()}, rules, loads), rules,
         bytes_per_cell, restart_cost()});
  }
}

}  // namespace

std::unique_ptr<Simulation> create_balanced(std::shared_ptr<Inputs> inputs,
                                            const Decomposition& mesh, Index stride,
                                            double bytes_per_cell, CreateModel create) {
  const Parameters parameters = inputs->parameters();
  const bool is_enabled = may_rebalance(parameters, mesh.comm);
  std::vector<balance::MovableMesh> movable{
      {mesh.partition, cut_rules(parameters, mesh), bytes_per_cell, restart_cost()}};
  add_nests(movable, *inputs, mesh.comm.size());
  const auto groundwork = std::make_shared<Groundwork>(std::move(inputs), mesh.comm, is_enabled);
  const auto create_on = [=](const std::vector<Partition>& partitions) {
    Meshes meshes;
    for (const Partition& partition : partitions) {
      meshes.push_back({mesh.comm, partition, {}, mesh.options});
    }
    meshes.front().periodic = mesh.periodic;
    return create(*groundwork, meshes);
  };
  return balance::rebalanced({std::move(movable), create_on, stride, is_enabled}, mesh);
}

}  // namespace miniapp::easywave
