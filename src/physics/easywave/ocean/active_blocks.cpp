#include "easywave/ocean/active_blocks.hpp"

#include <utility>

#include <miniapp/device.hpp>
#include <miniapp/mesh.hpp>

namespace miniapp::easywave {
namespace {

constexpr float all_land = -1;

std::vector<Index> block_cuts(const std::vector<Index>& cuts) {
  std::vector<Index> blocks{0};
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    blocks.push_back(blocks.back() + Blocks{static_cast<int>(cuts[k] - cuts[k - 1])}.count());
  }
  return blocks;
}

/// Detects a subdomain that is narrower than a block. A wave could cross it between two updates of
/// the map, so no block may then be skipped.
bool has_short_side(const std::vector<Index>& cuts) {
  return std::adjacent_find(cuts.begin(), cuts.end(), [](Index from, Index to) {
           return to > from && to - from < Blocks::side;
         }) != cuts.end();
}

/// Sets `marks` to `mark` in each chosen block in which the test holds for some node.
template <class Choose, class Test>
void mark_blocks(const char* name, Blocks x, Blocks y, const Field<float>& marks, float mark,
                 const Choose& is_chosen, const Test& test) {
  // On a GPU, each warp reads whole rows of a block, so that its loads coalesce. All threads write
  // the same mark, so their race is harmless.
  constexpr int lanes = on_gpu ? Blocks::side : 1;
  constexpr int warps = on_gpu ? 8 : 1;
  for_each_index(
      name, Index{x.count()} * y.count() * warps * lanes, KOKKOS_LAMBDA(Index thread) {
        const auto block = static_cast<int>(thread / (warps * lanes));
        const int bx = block % x.count();
        const int by = block / x.count();
        if (!is_chosen(bx, by)) return;
        int found = 0;
        const int first_row = y.start(by) + static_cast<int>(thread / lanes % warps);
        for (int j = first_row; j < y.end(by); j += warps) {
          const int first = x.start(bx) + static_cast<int>(thread % lanes);
          for (int i = first; i < x.end(bx); i += lanes) found |= test(i, j) ? 1 : 0;
        }
        if (found != 0) marks(bx, by) = mark;
      });
}

struct Always {
  KOKKOS_FUNCTION bool operator()(int /*i*/, int /*j*/) const { return true; }
};

struct IsSea {
  KOKKOS_FUNCTION bool operator()(int i, int j) const { return depth(i, j) > 0; }
  Field<float> depth;
};

struct Moves {
  KOKKOS_FUNCTION bool operator()(int i, int j) const {
    const float rest = motion.bed.origin() != nullptr ? larger(motion.bed(i, j), 0.0F) : 0;
    return math::fabs(motion.h(i, j) - rest) + math::fabs(motion.m(i, j)) +
               math::fabs(motion.n(i, j)) !=
           0;
  }
  ActiveBlocks::Motion motion;
};

struct MayHaveStartedMoving {
  KOKKOS_FUNCTION bool operator()(int i, int j) const {
    return moving(i, j) == 0 && (lifted_blocks.contains(i, j) || activated(i, j) > 0);
  }
  Field<float> moving;
  Field<float> activated;
  Box lifted_blocks;
};

/// Dilates the set of moving blocks by one block, and records the step at which each new block
/// becomes active.
void activate_around_moving(const Box& blocks, const Field<float>& moving,
                            const Field<float>& moving_before, const Field<float>& activated,
                            Index step, const Index* steps_before) {
  for_each_cell(
      "easywave: activate", blocks, KOKKOS_LAMBDA(int i, int j) {
        float around = 0;
        for (int dy = -1; dy <= 1; ++dy) {
          around += moving(i - 1, j + dy) + moving(i, j + dy) + moving(i + 1, j + dy);
        }
        const Index now = step + (steps_before != nullptr ? *steps_before : 0);
        if (around > 0 && activated(i, j) == 0) activated(i, j) = static_cast<float>(now + 1);
        moving_before(i, j) = moving(i, j);
      });
}

}  // namespace

ActiveBlocks::ActiveBlocks(const Decomposition& mesh, bool skips)
    : x_{static_cast<int>(mesh.owned().width())},
      y_{static_cast<int>(mesh.owned().height())},
      blocks_{mesh.comm,
              {block_cuts(mesh.partition.x_cuts()), block_cuts(mesh.partition.y_cuts())},
              mesh.periodic,
              mesh.options},
      moving_("easywave: moving", blocks_, 1),
      moving_before_("easywave: moving before", blocks_, 1),
      activated_("easywave: activated", blocks_, 1),
      exchange_(blocks_, 1, halo::Corners::with),
      activates_all_(!skips || has_short_side(mesh.partition.x_cuts()) ||
                     has_short_side(mesh.partition.y_cuts())) {
  if (activates_all_) {
    moving_.fill(1);
    moving_before_.fill(1);
  }
}

ActiveBlocks::ActiveBlocks(const Decomposition& mesh, const Field<float>& depth, bool skips)
    : ActiveBlocks(mesh, skips) {
  if (!skips) return;
  activated_.fill(all_land);
  mark_blocks("easywave: find sea", x_, y_, activated_, 0, Always{}, IsSea{depth});
}

void ActiveBlocks::keep_moving(const Box& nodes) {
  const Field<float> moving = moving_;
  for_each_cell(
      "easywave: keep moving", blocks_holding(nodes),
      KOKKOS_LAMBDA(int i, int j) { moving(i, j) = 1; });
}

Box ActiveBlocks::blocks_holding(const Box& nodes) const {
  if (nodes.empty()) return {};
  const auto column = [&](Index i) { return x_.holding(static_cast<int>(i)); };
  const auto row = [&](Index j) { return y_.holding(static_cast<int>(j)); };
  return {column(nodes.x0), column(nodes.x1 - 1) + 1, row(nodes.y0), row(nodes.y1 - 1) + 1};
}

void ActiveBlocks::update(const Motion& motion, Index step, const Box& lifted) {
  if (std::exchange(has_updated_, true) && activates_all_) return;
  mark_blocks("easywave: find motion", x_, y_, moving_, 1,
              MayHaveStartedMoving{moving_before_, activated_, blocks_holding(lifted)},
              Moves{motion});
  exchange_({moving_});
  activate_around_moving(blocks_.local(), moving_, moving_before_, activated_, step, steps_before_);
}

double ActiveBlocks::updates(Index end) const {
  const HostArray<float> activated = copy_to_host<float>(activated_.slab());
  double total = 0;
  for (int j = 0; j < y_.count(); ++j) {
    for (int i = 0; i < x_.count(); ++i) {
      const double mark = activated.values[j * x_.count() + i];
      const int nodes = (x_.end(i) - x_.start(i)) * (y_.end(j) - y_.start(j));
      if (mark > 0) total += nodes * (static_cast<double>(end) + 1 - mark);
    }
  }
  return total;
}

balance::Workload ActiveBlocks::workload(const Decomposition& mesh, double cost) const {
  using enum balance::Workload::State;
  const HostArray<float> activated = copy_to_host<float>(activated_.slab());
  const Box owned = mesh.owned();
  balance::Workload workload(mesh.cells());
  for (int j = 0; j < y_.count(); ++j) {
    for (int i = 0; i < x_.count(); ++i) {
      const float mark = activated.values[j * x_.count() + i];
      const Box block{x_.start(i), x_.end(i), y_.start(j), y_.end(j)};
      if (mark == all_land) continue;
      workload.add(block.shifted(owned.x0, owned.y0), cost, mark > 0 ? active : dormant);
    }
  }
  return workload;
}

}  // namespace miniapp::easywave
