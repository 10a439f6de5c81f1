#pragma once

#include "easywave/source/uplift.hpp"

namespace miniapp::easywave {

/// Returns easyWave's round hump for a fault of length L whose strike is unknown. At a distance s <
/// r from the reference point, with E = ∫ u_z² dA of Okada's uplift, its height is
///
///     √(2E/π)/r · cos(πs/2r)        r = L/√(2π)
///
/// The arguments and the result are as for `uplift_of`.
std::vector<double> hump_of(const Fault& fault, const Sampling& sampling, const Communicator& comm,
                            Processor processor);

}  // namespace miniapp::easywave
