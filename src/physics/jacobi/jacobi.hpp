#pragma once

#include <memory>

#include <miniapp/plugin.hpp>

namespace miniapp::jacobi {

// These are instantiated in several files, since their kernels take long to compile.

template <class Real, int D>
PlanOf<D> plan_in(const Parameters& parameters);

template <class Real, int D>
std::unique_ptr<Simulation> create_in(const Parameters& parameters, const DecompositionOf<D>& mesh);

}  // namespace miniapp::jacobi
