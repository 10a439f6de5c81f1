#include "io/variable_file.hpp"

#include <hdf5_hl.h>

#include <optional>

#include "core/device.hpp"
#include "core/error.hpp"
#include "io/atomic_file.hpp"
#include "io/hdf5.hpp"
#include "io/host_copy.hpp"

namespace miniapp::io {
namespace {

using h5::check;
using h5::Handle;

Handle create_dataset(hid_t file, const std::string& name, hid_t type,
                      const std::vector<hsize_t>& shape) {
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
  return Handle(H5Dcreate2(file, name.c_str(), type, h5::space_of(shape), H5P_DEFAULT, properties,
                           H5P_DEFAULT));
}

void write_scale(hid_t file, const std::string& name, Index size,
                 const std::function<double(Index)>& coordinate, const Attributes& attributes) {
  std::vector<double> values(size);
  for (Index k = 0; k < size; ++k) values[k] = coordinate(k);
  const Handle scale = create_dataset(file, name, H5T_NATIVE_DOUBLE, {values.size()});
  check(H5Dwrite(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  check(H5DSset_scale(scale, name.c_str()));
  h5::write_attributes(scale, attributes);
}

void write_axis(hid_t file, const Axis& axis) {
  if (check(H5Lexists(file, axis.name.c_str(), H5P_DEFAULT)) > 0) return;
  Attributes attributes = axis.attributes;
  attributes["units"] = axis.units;
  write_scale(file, axis.name, axis.size, axis.centre, attributes);
  if (axis.edge) {
    write_scale(file, edge_name(axis), axis.size + 1, axis.edge, {{"units", axis.units}});
  }
}

void declare(hid_t file, const Variable& variable, const FileOptions& options) {
  std::vector<hsize_t> shape;
  shape.reserve(variable.axes.size());
  for (const Axis& axis : variable.axes) shape.push_back(axis.size);
  const Handle dataset =
      create_dataset(file, variable.name, h5::type_of(variable.slab.type), shape);
  Attributes attributes = variable.attributes;
  attributes["units"] = variable.units;
  attributes["long_name"] = variable.description;
  h5::write_attributes(dataset, attributes);
  if (!options.coordinates) return;
  unsigned dimension = 0;
  for (const Axis& axis : variable.axes) {
    write_axis(file, axis);
    const Handle scale(H5Dopen2(file, axis.name.c_str(), H5P_DEFAULT));
    check(H5DSattach_scale(dataset, scale, dimension++));
  }
}

/// The bytes of a file with everything but the variables' values. It is made in memory, since
/// HDF5 crashes at exit after a failed write.
std::string skeleton(const std::vector<Variable>& variables, const FileHeader& header,
                     const FileOptions& options) {
  // Static, since a file that a failure leaves open is closed at exit.
  static std::string bytes;
  bytes.clear();
  Handle file = h5::create_in_memory(bytes);
  const auto write_number = [&](const char* name, hid_t type, const void* value) {
    const Handle scalar(H5Screate(H5S_SCALAR));
    check(H5Awrite(Handle(H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type,
                   value));
  };
  write_number("format", H5T_NATIVE_INT64, &format_version);
  write_number("step", H5T_NATIVE_INT64, &header.step);
  write_number("time", H5T_NATIVE_DOUBLE, &header.time);
  h5::write_attributes(file, header.texts);
  for (const Variable& variable : variables) declare(file, variable, options);
  file.close();
  return bytes;
}

/// HDF5 gives back what it does not use.
Index room_for_values(const std::vector<Variable>& variables) {
  constexpr Index spare_bytes = 4096;
  Index total = 0;
  for (const Variable& variable : variables) {
    auto bytes = static_cast<Index>(variable.slab.element_bytes());
    for (const Axis& axis : variable.axes) bytes *= axis.size;
    total += bytes + spare_bytes;
  }
  return total;
}

/// MPI-IO gets a file's bare name: Open MPI crashes on paths of 250 bytes, and ROMIO takes what
/// comes before a colon for the kind of file system.
class InFolderOf {
public:
  explicit InFolderOf(const std::filesystem::path& file) {
    std::error_code error;
    if (file.has_parent_path()) std::filesystem::current_path(file.parent_path(), error);
    if (error) throw RunError(error.message() + "; every rank must see the same folder");
  }
  ~InFolderOf() { std::filesystem::current_path(earlier_, ignored_); }
  InFolderOf(const InFolderOf&) = delete;
  InFolderOf& operator=(const InFolderOf&) = delete;

private:
  std::error_code ignored_;
  std::filesystem::path earlier_ = std::filesystem::current_path(ignored_);
};

void write_values(const Communicator& comm, const std::filesystem::path& path,
                  const std::vector<Variable>& variables, const FileOptions& options) {
  std::optional<InFolderOf> in_folder;
  comm.share_failure([&] { in_folder.emplace(path); });
  Handle file = h5::open_to_write(comm, path.filename());
  for (const Variable& variable : variables) {
    h5::write(Handle(H5Dopen2(file, variable.name.c_str(), H5P_DEFAULT)),
              HostCopy(variable.slab).slab());
  }
  if (options.durable) check(H5Fflush(file, H5F_SCOPE_LOCAL));
  file.close();
}

}  // namespace

std::string edge_name(const Axis& axis) { return axis.name + "_edge"; }

void write_variables(const Communicator& comm, const std::filesystem::path& path,
                     const std::vector<Variable>& variables, const FileHeader& header,
                     const FileOptions& options) {
  device::fence();
  comm.on_root(
      [&] { start_file(path, skeleton(variables, header, options), room_for_values(variables)); });
  try {
    write_values(comm, temporary_name(path), variables, options);
  } catch (const Error& error) {
    discard(path);
    throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
  comm.barrier();
  comm.on_root([&] {
    publish(path);
    if (options.durable) flush_folder_of(path);
  });
}

double read_time(const std::filesystem::path& path) {
  return h5::read_real(h5::open_to_read(path), "time");
}

}  // namespace miniapp::io
