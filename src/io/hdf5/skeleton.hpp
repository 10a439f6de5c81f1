#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/detail/io/hdf5/variable_file.hpp"

namespace miniapp::io {

/// Lists stay as they are, since they are small.
bool is_compressed(const Variable& variable, const FileOptions& options);

/// Writes all but the variables' values to the temporary file of `path`, on this rank alone.
/// Returns where in the file each variable belongs, unless it is compressed.
std::vector<Index> write_skeleton(const std::filesystem::path& path,
                                  const std::vector<Variable>& variables, const FileHeader& header,
                                  const FileOptions& options);

}  // namespace miniapp::io
