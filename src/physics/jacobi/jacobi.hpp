#pragma once

#include <memory>

#include <miniapp/plugin.hpp>

namespace miniapp::jacobi {

// Each dimension is instantiated in a file of its own, since its kernels take long to compile.

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& comm);

template <int D>
std::unique_ptr<Simulation> create(const Parameters& parameters, const DecompositionOf<D>& mesh);

}  // namespace miniapp::jacobi
