#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/io/hdf5/stored_slab.hpp"

namespace miniapp::io {

/// Writes every rank's slabs into the existing temporary file of `path`, by two-phase I/O: a few
/// ranks, the aggregators, each collect whole stripes of the file and write them. It stands in for
/// MPI-IO, which may report success for a write that failed, or hang after one.
/// Collective; a failure on any rank is an error on all.
void write_slabs(const Communicator& comm, const std::filesystem::path& path,
                 const std::vector<StoredSlab>& slabs, bool durable);

}  // namespace miniapp::io
