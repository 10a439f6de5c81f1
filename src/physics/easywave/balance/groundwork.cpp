#include "easywave/balance/groundwork.hpp"

#include <utility>

namespace miniapp::easywave {

Groundwork::Groundwork(std::shared_ptr<Inputs> inputs, Communicator comm, bool may_restart)
    : inputs_(std::move(inputs)), comm_(std::move(comm)), may_restart_(may_restart) {}

Source& Groundwork::source() {
  return source_ ? *source_ : source_.emplace(*inputs_, comm_, Processor::device);
}

Patch Groundwork::relief(std::size_t grid, const Decomposition& mesh) {
  const Box owned = mesh.owned();
  const Extent nodes = mesh.cells();
  if (const auto kept = reliefs_.find(grid); kept != reliefs_.end()) {
    const Index seam = mesh.periodic.x ? 1 : 0;
    const Box within{-seam, nodes.x + seam, 0, nodes.y};
    Patch heights = Patch::zeros(owned.empty() ? Box{} : owned.grown(1).clipped_to(within));
    for (Index turn = -seam; turn <= seam; ++turn) {
      Slab slab = heights.slab();
      slab.box = slab.box.shifted(turn * nodes.x, 0);
      kept->second.read("relief", slab);
    }
    return heights;
  }
  Patch heights;
  const auto read = [&] { return inputs_->beds().of(grid, owned); };
  comm_.share_failure(
      [&] { heights = inputs_->same_for_all_sources(fmt::format("relief {}", grid), read); });
  if (!may_restart_) return heights;
  float* first = owned.empty() ? nullptr : &heights(owned.x0, owned.y0);
  const Variable variable{.name = "relief",
                          .units = "m",
                          .description = "Relief",
                          .axes = {Axis::counting("y", nodes.y), Axis::counting("x", nodes.x)},
                          .slab = Slab::of(owned, first, heights.box.width()),
                          .uses = Variable::checkpoint};
  reliefs_.try_emplace(grid, comm_, std::vector{variable}, 0);
  return heights;
}

OriginalFiles::Stopwatches& Groundwork::stopwatches() {
  return stopwatches_ ? *stopwatches_ : stopwatches_.emplace();
}

void Groundwork::end_set_up() {
  if (!may_restart_) source_.reset();
  inputs_->close_grids();
}

}  // namespace miniapp::easywave
