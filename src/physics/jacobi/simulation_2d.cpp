#include "jacobi/simulation.hpp"

namespace miniapp::jacobi {

template PlanOf<2> plan_in<float, 2>(const Parameters&);
template std::unique_ptr<Simulation> create_in<float, 2>(const Parameters&,
                                                         const DecompositionOf<2>&);
template PlanOf<2> plan_in<double, 2>(const Parameters&);
template std::unique_ptr<Simulation> create_in<double, 2>(const Parameters&,
                                                          const DecompositionOf<2>&);

}  // namespace miniapp::jacobi
