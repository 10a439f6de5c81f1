#pragma once

#include <miniapp/convergence.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

using solve::CgCoefficients, solve::Iteration, solve::Spectrum, solve::StoppingCriterion;

/// The course of one step's solve.
using Solve = solve::Convergence;

}  // namespace miniapp::tealeaf
