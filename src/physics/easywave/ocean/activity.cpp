#include "easywave/ocean/activity.hpp"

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

/// A wave could cross such a subdomain unseen.
bool has_short_side(const std::vector<Index>& cuts) {
  return std::adjacent_find(cuts.begin(), cuts.end(), [](Index from, Index to) {
           return to > from && to - from < Blocks::side;
         }) != cuts.end();
}

/// Sets `marks` to `mark` in each chosen block in which the test holds for some node.
template <class Choose, class Test>
void mark_blocks(const char* name, Blocks x, Blocks y, const Field<float>& marks, float mark,
                 const Choose& is_chosen, const Test& test) {
  // On a GPU a block is shared by a few warps, whose threads all write the same mark.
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
    return math::fabs(motion.h(i, j)) + math::fabs(motion.m(i, j)) + math::fabs(motion.n(i, j)) !=
           0;
  }
  Activity::Motion motion;
};

struct MayHaveStirred {
  KOKKOS_FUNCTION bool operator()(int i, int j) const {
    return stirred(i, j) == 0 && (lifted_blocks.contains(i, j) || woken(i, j) > 0);
  }
  Field<float> stirred;
  Field<float> woken;
  Box lifted_blocks;
};

void wake_around_stirred(const Box& blocks, const Field<float>& stirred,
                         const Field<float>& stirred_before, const Field<float>& woken,
                         Index step) {
  for_each_cell(
      "easywave: wake", blocks, KOKKOS_LAMBDA(int i, int j) {
        float around = 0;
        for (int dy = -1; dy <= 1; ++dy) {
          around += stirred(i - 1, j + dy) + stirred(i, j + dy) + stirred(i + 1, j + dy);
        }
        if (around > 0 && woken(i, j) == 0) woken(i, j) = static_cast<float>(step + 1);
        stirred_before(i, j) = stirred(i, j);
      });
}

}  // namespace

Activity::Activity(const Decomposition& mesh, const Field<float>& depth, bool skips)
    : x_{static_cast<int>(mesh.owned().width())},
      y_{static_cast<int>(mesh.owned().height())},
      blocks_{mesh.comm,
              {block_cuts(mesh.partition.x_cuts()), block_cuts(mesh.partition.y_cuts())},
              mesh.periodic,
              mesh.options},
      stirred_("easywave: stirred", blocks_, 1),
      stirred_before_("easywave: stirred before", blocks_, 1),
      woken_("easywave: woken", blocks_, 1),
      exchange_(blocks_, 1, halo::Corners::with),
      wakes_all_(!skips || has_short_side(mesh.partition.x_cuts()) ||
                 has_short_side(mesh.partition.y_cuts())) {
  if (wakes_all_) {
    stirred_.fill(1);
    stirred_before_.fill(1);
  }
  if (!skips) return;
  woken_.fill(all_land);
  mark_blocks("easywave: find sea", x_, y_, woken_, 0, Always{}, IsSea{depth});
}

void Activity::look(const Motion& motion, Index step, const Box& lifted) {
  if (std::exchange(has_looked_, true) && wakes_all_) return;
  const auto column = [&](Index i) { return x_.holding(static_cast<int>(i)); };
  const auto row = [&](Index j) { return y_.holding(static_cast<int>(j)); };
  const Box lifted_blocks = lifted.empty() ? Box{}
                                           : Box{column(lifted.x0), column(lifted.x1 - 1) + 1,
                                                 row(lifted.y0), row(lifted.y1 - 1) + 1};
  mark_blocks("easywave: find motion", x_, y_, stirred_, 1,
              MayHaveStirred{stirred_before_, woken_, lifted_blocks}, Moves{motion});
  exchange_({stirred_});
  wake_around_stirred(blocks_.local(), stirred_, stirred_before_, woken_, step);
}

double Activity::updates(Index end) const {
  device::fence();
  io::HostCopy copy(woken_.slab());
  const auto* woken = static_cast<const float*>(copy.slab().first);
  double total = 0;
  for (int j = 0; j < y_.count(); ++j) {
    for (int i = 0; i < x_.count(); ++i) {
      const double mark = woken[j * woken_.pitch() + i];
      const int nodes = (x_.end(i) - x_.start(i)) * (y_.end(j) - y_.start(j));
      if (mark > 0) total += nodes * (static_cast<double>(end) + 1 - mark);
    }
  }
  return total;
}

}  // namespace miniapp::easywave
