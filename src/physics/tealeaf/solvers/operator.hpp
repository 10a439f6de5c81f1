#pragma once

// Every solver applies the matrix of a backward Euler step, which is `solve::Conduction`:
//
//     (A v)_P = v_P + Σ_Q k_PQ (v_P − v_Q),    k_PQ = ½ (c_P + c_Q) Δt / Δx²

#include <miniapp/solve.hpp>

namespace miniapp::tealeaf {

using solve::Conduction, solve::MatrixRowOf, solve::OperatorOf;
using solve::Cross, solve::cross_at, solve::cross_of;

}  // namespace miniapp::tealeaf
