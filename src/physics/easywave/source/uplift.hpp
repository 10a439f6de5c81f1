#pragma once

// Evaluates Okada's uplift for many faults at many nodes.

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"
#include "easywave/source/rupture.hpp"

namespace miniapp::easywave {

/// In a superposable case, a fault's region is wider by this many metres, since even the tail of a
/// small subfault's uplift adds to that of its neighbours.
inline constexpr double own_region_margin = 300e3;

struct Sampling {
  io::Lattice lattice;
  /// If set, a node gets the mean over its cell rather than the value at its centre.
  bool cell_means = false;
  /// If set, each fault lifts only the region that it would lift alone, so that sources add up.
  bool own_regions = false;
};

/// Before Kokkos has started, only the host can compute.
enum class Processor { host, device };

/// Returns the uplift of all the faults at every node, in rows from the south. The ranks share the
/// work, and each gets the whole result.
std::vector<double> uplift_of(const std::vector<Fault>& faults, const Sampling& sampling,
                              const Communicator& comm, Processor processor);

/// Returns one step's uplift for each phase, on `nodes`. It is 0 wherever the cut-off has made
/// `total` 0, so that the phases add up to that total.
std::vector<Patch> uplift_by_phase(const std::vector<Fault>& faults, const Rupture& rupture,
                                   const Sampling& sampling, const std::vector<double>& total,
                                   const Box& nodes);

}  // namespace miniapp::easywave
