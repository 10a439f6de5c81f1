#include "jacobi/simulation.hpp"

namespace miniapp::jacobi {

template PlanOf<2> plan<2>(const Parameters&, const Communicator&);
template std::unique_ptr<Simulation> create<2>(const Parameters&, const DecompositionOf<2>&);

}  // namespace miniapp::jacobi
