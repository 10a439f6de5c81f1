#include "easywave/balance/balancing.hpp"

#include <utility>

#include <miniapp/device.hpp>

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

}  // namespace

std::unique_ptr<Simulation> create_balanced(std::shared_ptr<Inputs> inputs,
                                            const Decomposition& mesh, Index stride,
                                            double bytes_per_cell, CreateModel create) {
  const Parameters parameters = inputs->parameters();
  const bool is_enabled = may_rebalance(parameters, mesh.comm);
  const auto groundwork = std::make_shared<Groundwork>(std::move(inputs), mesh.comm, is_enabled);
  const auto create_on = [=](const std::vector<Partition>& partitions) {
    return create(*groundwork, {mesh.comm, partitions.front(), mesh.periodic, mesh.options});
  };
  return balance::rebalanced(
      {{{mesh.partition, cut_rules(parameters, mesh), bytes_per_cell, restart_cost()}},
       create_on,
       stride,
       is_enabled},
      mesh);
}

}  // namespace miniapp::easywave
