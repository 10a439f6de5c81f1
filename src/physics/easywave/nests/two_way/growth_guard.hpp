#pragma once

// Stops a two-way run whose waves gain energy. Friction, bores and open boundaries only remove it,
// so once the ground is at rest, a gain comes from the coupling.

#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/coast/grid.hpp"
#include "easywave/nests/layout.hpp"

namespace miniapp::easywave::nests {

class GrowthGuard {
public:
  /// It borrows the grids, which are in the layout's order.
  GrowthGuard(Layout layout, std::vector<coast::Grid*> grids);

  /// Starts anew from the energy at the next step, since the ground has moved.
  void allow_rise();
  /// Must precede each step of the outermost grid. Every so often it waits for the device, and
  /// throws a CheckError if the energy has grown. Collective.
  void before_step(double time);
  void check(double time);

  [[nodiscard]] Variable variable();
  void restore(const SavedState& saved);

private:
  enum Entry { first_energy, least_energy, until_check, entries };

  /// Counts each place on the finest grid that has it.
  [[nodiscard]] double energy() const;

  Layout layout_;
  std::vector<coast::Grid*> grids_;
  /// All that a checkpoint needs is in this one list.
  std::vector<double> state_;
};

}  // namespace miniapp::easywave::nests
