#pragma once

// Writes easyWave's text files about the points of interest. Every function is collective.

#include <string>
#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

/// Writes poi_accepted.lst and poi_rejected.lst.
void write_poi_lists(const Pois& pois, const io::Lattice& grid, const Communicator& comm);
/// Writes a line for each sample that the first `steps` steps have taken.
void write_poi_series(const std::string& path, Records& records, Index steps,
                      const Communicator& comm);
/// Writes each point's arrival time in minutes, or −1 for none, and its maximum height.
void write_poi_summary(const std::string& path, const Records& records, const Ocean& ocean,
                       const Communicator& comm);

}  // namespace miniapp::easywave
