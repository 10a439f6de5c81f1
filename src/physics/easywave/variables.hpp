#pragma once

// Describes the arrays of the HDF5 output and the checkpoints, with CF attributes.

#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

std::vector<Variable> field_variables(const Ocean& ocean, const io::Lattice& grid,
                                      const Box& owned);

/// Owns the coordinates and gains of the points, since a Variable only refers to its values.
class PoiVariables {
public:
  /// Returns the points' variables as they stand after `steps` steps. Collective.
  std::vector<Variable> gather(Records& records, const io::Lattice& grid, Index steps,
                               bool is_root);

private:
  std::vector<double> lons_;
  std::vector<double> lats_;
  std::vector<double> gains_;
};

}  // namespace miniapp::easywave
