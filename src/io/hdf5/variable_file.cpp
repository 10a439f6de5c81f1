#include "miniapp/detail/io/hdf5/variable_file.hpp"

#include <algorithm>
#include <stdexcept>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/collective_write.hpp"
#include "miniapp/detail/io/hdf5/compressed_write.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"
#include "miniapp/detail/io/hdf5/skeleton.hpp"

namespace miniapp::io {
namespace {

/// Allocates the whole file, so that a full disk shows before the values are sent, and the file
/// lies in one piece.
void reserve_values(const std::filesystem::path& path) {
  PartialFile(path, PartialFile::Opening::existing)
      .reserve(static_cast<Index>(std::filesystem::file_size(temporary_name(path))));
}

StoredSlab with_mask(const Variable& variable, const std::vector<Variable>& variables) {
  if (variable.mask.empty()) return StoredSlab::of(variable);
  const auto mask = std::ranges::find(variables, variable.mask, &Variable::name);
  if (mask == variables.end()) {
    throw std::logic_error(fmt::format("the mask '{}' of '{}' must go into the same files",
                                       variable.mask, variable.name));
  }
  return StoredSlab::of(variable).masked_by(StoredSlab::of(*mask));
}

}  // namespace

std::string edge_name(const Axis& axis) { return axis.name + "_edge"; }

Extent3 shape_of(const Variable& variable) {
  if (variable.axes.empty() || variable.axes.size() > 3) {
    throw std::logic_error(fmt::format("'{}' must have one, two or three axes", variable.name));
  }
  return variable.shape();
}

void write_variables(const Communicator& comm, const std::filesystem::path& path,
                     const std::vector<Variable>& variables, const FileHeader& header,
                     const FileOptions& options) try {
  device::fence();
  std::vector<Index> offsets;
  comm.on_root([&] {
    offsets = write_skeleton(path, variables, header, options);
    reserve_values(path);
  });
  comm.broadcast(offsets);
  std::vector<StoredSlab> contiguous;
  std::map<std::string, StoredSlab> chunked;
  comm.share_failure([&] {
    for (std::size_t k = 0; k < variables.size(); ++k) {
      const Variable& variable = variables[k];
      StoredSlab stored =
          options.is_netcdf ? with_mask(variable, variables) : StoredSlab::of(variable);
      stored.offset = offsets.at(k);
      if (is_compressed(variable, options)) {
        chunked.emplace(variable.name, stored);
      } else {
        contiguous.push_back(stored);
      }
    }
  });
  write_slabs(comm, path, contiguous, options.durable);
  if (!chunked.empty()) write_compressed(comm, path, chunked, options.compression);
  comm.on_root([&] { publish(path, options.durable); });
} catch (const Error&) {
  if (comm.is_root()) discard(path);
  throw;
}

bool is_variable_file(const std::filesystem::path& path) try {
  const h5::Handle file = h5::open_to_read(path);
  return H5Aexists(file, "format") > 0 && H5Aexists(file, "physics") > 0;
} catch (const RunError&) {
  return false;
}

double read_time(const std::filesystem::path& path) {
  return h5::read_real(h5::open_to_read(path), "time");
}

}  // namespace miniapp::io
