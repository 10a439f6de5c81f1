#include "jacobi/simulation.hpp"

namespace miniapp::jacobi {

template PlanOf<3> plan_in<float, 3>(const Parameters&);
template std::unique_ptr<Simulation> create_in<float, 3>(const Parameters&,
                                                         const DecompositionOf<3>&);

}  // namespace miniapp::jacobi
