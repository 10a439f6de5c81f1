#pragma once

#include "core/communicator.hpp"
#include "io/raster/raster.hpp"
#include "physics/easywave/fault.hpp"

namespace miniapp::easywave {

/// The uplift of all the faults at every node, in rows from the south. The ranks share the work,
/// and each gets the whole.
std::vector<double> uplift_of(const std::vector<Fault>& faults, const io::Lattice& lattice,
                              const Communicator& comm);

}  // namespace miniapp::easywave
