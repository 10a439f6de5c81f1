#pragma once

// Describes the arrays of the HDF5 output and the checkpoints, with CF attributes.

#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

std::vector<Variable> field_variables(const Ocean& ocean, const io::Lattice& grid,
                                      const Box& owned);

/// Owns the lists over the points, since a Variable only refers to its values.
class PoiVariables {
public:
  /// Returns the points' variables as they stand after `steps` steps. Collective.
  std::vector<Variable> gather(Records& records, const io::Lattice& grid, Index steps,
                               bool is_root);
  /// Adds the root's final extremes to the variables. All ranks call it, once.
  void keep(const std::vector<Records::Extremes>& extremes);

private:
  std::vector<double> lons_;
  std::vector<double> lats_;
  std::vector<double> gains_;
  bool has_extremes_ = false;
  std::vector<double> peaks_;
  std::vector<double> arrivals_;
};

}  // namespace miniapp::easywave
