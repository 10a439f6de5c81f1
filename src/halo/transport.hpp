#pragma once

#include <string>

#include "core/decomposition.hpp"
#include "core/error.hpp"

namespace miniapp::halo {

/// Whether MPI can take pointers to GPU memory, and how we know.
struct GpuAwareness {
  bool aware = false;
  std::string reason;
};

/// Aware only if every rank's MPI says so: a wrong guess would end in a segmentation fault.
GpuAwareness ask_mpi(const Communicator& comm);

/// `requested` is "auto", "device" or "host". Forcing what MPI cannot do is an InputError.
Transport choose_transport(const std::string& requested, const GpuAwareness& mpi,
                           const Origin& origin);

}  // namespace miniapp::halo
