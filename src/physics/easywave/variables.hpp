#pragma once

// The arrays in our own output, described by the CF conventions.

#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

std::vector<Variable> field_variables(const Ocean& ocean, const io::Lattice& grid,
                                      const Box& owned);

/// Holds the arrays of the points of interest, which its variables borrow.
class PoiVariables {
public:
  /// After so many steps. Collective.
  std::vector<Variable> gather(Records& records, const Ocean& ocean, const io::Lattice& grid,
                               Index steps, bool is_root);

private:
  std::vector<double> lons_;
  std::vector<double> lats_;
  std::vector<double> gains_;
};

}  // namespace miniapp::easywave
