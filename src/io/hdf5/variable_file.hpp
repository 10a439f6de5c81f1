#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/io/cf/reference_systems.hpp"

namespace miniapp::io {

/// The version of the layout of our HDF5 files and of summary.json.
inline constexpr Index format_version = 1;

/// The attributes of a file as a whole.
struct FileHeader {
  Attributes texts;
  Index step = 0;
  double time = 0;
};

struct FileOptions {
  bool coordinates = true;  ///< A dimension scale on every axis, and the CF conventions.
  bool durable = false;     ///< Wait until the file would survive a power cut.
  bool has_time = false;    ///< A coordinate with the header's time.
  /// Masks are applied, cells have bounds in place of edges, and any time is the first dimension
  /// of every variable.
  bool is_netcdf = false;
  int compression = 0;  ///< The deflate level, or 0 for contiguous datasets.
  cf::ReferenceSystems systems{};
};

/// The dataset with the cell edges of an axis.
std::string edge_name(const Axis& axis);

/// The size of the whole array. It refuses a variable without one to three axes.
Extent3 shape_of(const Variable& variable);

/// Writes an HDF5 file of global datasets. A failure is a RunError, and leaves an
/// earlier file whole. Collective: ranks with empty slabs take part too.
void write_variables(const Communicator& comm, const std::filesystem::path& path,
                     const std::vector<Variable>& variables, const FileHeader& header,
                     const FileOptions& options = {});

/// Whether this program wrote the file, on this rank alone.
bool is_variable_file(const std::filesystem::path& path);
/// The simulated time of such a file, on this rank alone.
double read_time(const std::filesystem::path& path);

}  // namespace miniapp::io
