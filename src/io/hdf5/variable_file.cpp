#include "miniapp/detail/io/hdf5/variable_file.hpp"

#include <hdf5_hl.h>

#include <stdexcept>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/collective_write.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp::io {
namespace {

using h5::check;
using h5::Handle;

Handle create_dataset(hid_t file, const std::string& name, hid_t type,
                      const std::vector<hsize_t>& shape) {
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
  check(H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
  return Handle(H5Dcreate2(file, name.c_str(), type, h5::space_of(shape), H5P_DEFAULT, properties,
                           H5P_DEFAULT));
}

void write_scale(hid_t file, const std::string& name, Index size,
                 const std::function<double(Index)>& coordinate, const Attributes& attributes) {
  std::vector<double> values(size);
  for (Index k = 0; k < size; ++k) values[k] = coordinate(k);
  Handle scale = create_dataset(file, name, H5T_NATIVE_DOUBLE, {values.size()});
  check(H5Dwrite(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  check(H5DSset_scale(scale, name.c_str()));
  h5::write_attributes(scale, attributes);
  scale.close();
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

/// Returns where in the file the values belong.
Index declare(hid_t file, const Variable& variable, const FileOptions& options) {
  std::vector<hsize_t> shape;
  shape.reserve(variable.axes.size());
  for (const Axis& axis : variable.axes) shape.push_back(axis.size);
  const Handle dataset =
      create_dataset(file, variable.name, h5::type_of(variable.slab.type), shape);
  Attributes attributes = variable.attributes;
  attributes["units"] = variable.units;
  attributes["long_name"] = variable.description;
  h5::write_attributes(dataset, attributes);
  const auto offset = static_cast<Index>(H5Dget_offset(dataset));
  if (!options.coordinates) return offset;
  unsigned dimension = 0;
  for (const Axis& axis : variable.axes) {
    write_axis(file, axis);
    const Handle scale(H5Dopen2(file, axis.name.c_str(), H5P_DEFAULT));
    check(H5DSattach_scale(dataset, scale, dimension++));
  }
  return offset;
}

/// Writes everything but the variables' values, and returns the offset of each variable.
std::vector<Index> write_skeleton(const std::filesystem::path& path,
                                  const std::vector<Variable>& variables, const FileHeader& header,
                                  const FileOptions& options) try {
  Handle file = h5::create(temporary_name(path));
  const auto write_number = [&](const char* name, hid_t type, const void* value) {
    const Handle scalar(H5Screate(H5S_SCALAR));
    check(H5Awrite(Handle(H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type,
                   value));
  };
  write_number("format", H5T_NATIVE_INT64, &format_version);
  write_number("step", H5T_NATIVE_INT64, &header.step);
  write_number("time", H5T_NATIVE_DOUBLE, &header.time);
  h5::write_attributes(file, header.texts);
  std::vector<Index> offsets;
  offsets.reserve(variables.size());
  for (const Variable& variable : variables) offsets.push_back(declare(file, variable, options));
  file.close();
  return offsets;
} catch (const RunError& error) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
}

/// Allocates the whole file, so that a full disk shows before the values are sent, and the file
/// lies in one piece.
void reserve_values(const std::filesystem::path& path) {
  PartialFile(path, PartialFile::Opening::existing)
      .reserve(static_cast<Index>(std::filesystem::file_size(temporary_name(path))));
}

/// Refuses a slab that reaches beyond its dataset, since its values would land in another.
StoredSlab stored_at(Index offset, const Variable& variable) {
  const Box3 box = variable.slab.cells();
  if (!box.empty() && box.clipped_to(box_of(shape_of(variable))) != box) {
    throw std::logic_error(fmt::format("the slab of '{}' reaches beyond its axes", variable.name));
  }
  if (variable.make_rows && variable.axes.size() > 2) {
    throw std::logic_error(fmt::format("'{}' is 3-D, and cannot use make_rows", variable.name));
  }
  return {variable.slab, shape_of(variable), offset, variable.make_rows};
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
  std::vector<StoredSlab> slabs;
  comm.share_failure([&] {
    for (const Variable& variable : variables) {
      slabs.push_back(stored_at(offsets.at(slabs.size()), variable));
    }
  });
  write_slabs(comm, path, slabs, options.durable);
  comm.on_root([&] { publish(path, options.durable); });
} catch (const Error&) {
  if (comm.is_root()) discard(path);
  throw;
}

bool is_variable_file(const std::filesystem::path& path) try {
  const Handle file = h5::open_to_read(path);
  return H5Aexists(file, "format") > 0 && H5Aexists(file, "physics") > 0;
} catch (const RunError&) {
  return false;
}

double read_time(const std::filesystem::path& path) {
  return h5::read_real(h5::open_to_read(path), "time");
}

}  // namespace miniapp::io
