#pragma once

#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {

/// Returns easyWave's lattice for a source. It has the grid's spacing, but starts at the nearest
/// whole degrees outside the region, so its nodes need not be the grid's.
io::Lattice whole_degree_lattice(const Region& region, const io::Lattice& grid,
                                 const Origin& origin);

}  // namespace miniapp::easywave
