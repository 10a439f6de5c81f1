#pragma once

#include "easywave/source/uplift.hpp"

namespace miniapp::easywave {

/// easyWave's stand-in for a fault whose strike is unknown: a round hump, whose size follows from
/// the fault's length and the energy of its uplift. The rest is as for `uplift_of`.
std::vector<double> hump_of(const Fault& fault, const Sampling& sampling, const Communicator& comm,
                            Processor processor);

}  // namespace miniapp::easywave
