#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/io/hdf5/stored_slab.hpp"

namespace miniapp::io {

/// A chunk has whole rows, or whole planes, of about a megabyte. It does not depend on the ranks.
Extent3 chunk_of(const Extent3& shape, std::size_t element_bytes);

/// Fills the chunked datasets of these names in the existing temporary file of `path`. The ranks
/// compress chunks side by side, as HDF5's shuffle and deflate filters would, and the root stores
/// them. Collective; a failure to write is an error on all ranks.
void write_compressed(const Communicator& comm, const std::filesystem::path& path,
                      const std::map<std::string, StoredSlab>& slabs, int level);

}  // namespace miniapp::io
