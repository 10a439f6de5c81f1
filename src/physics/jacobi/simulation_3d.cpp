#include "jacobi/simulation.hpp"

namespace miniapp::jacobi {

template PlanOf<3> plan<3>(const Parameters&, const Communicator&);
template std::unique_ptr<Simulation> create<3>(const Parameters&, const DecompositionOf<3>&);

}  // namespace miniapp::jacobi
