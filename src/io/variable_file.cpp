#include "io/variable_file.hpp"

#include <hdf5_hl.h>

#include "core/device.hpp"
#include "core/error.hpp"
#include "io/atomic_file.hpp"
#include "io/hdf5.hpp"

namespace miniapp::io {
namespace {

using h5::check;
using h5::Handle;

Handle create_dataset(hid_t file, const std::string& name, hid_t type,
                      const std::vector<hsize_t>& shape) {
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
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

void declare(hid_t file, const Variable& variable) {
  std::vector<hsize_t> shape;
  for (const Axis& axis : variable.axes) shape.push_back(axis.size);
  const Handle dataset =
      create_dataset(file, variable.name, h5::type_of(variable.slab.type), shape);
  Attributes attributes = variable.attributes;
  attributes["units"] = variable.units;
  attributes["long_name"] = variable.description;
  h5::write_attributes(dataset, attributes);
  unsigned dimension = 0;
  for (const Axis& axis : variable.axes) {
    write_axis(file, axis);
    const Handle scale(H5Dopen2(file, axis.name.c_str(), H5P_DEFAULT));
    check(H5DSattach_scale(dataset, scale, dimension++));
  }
}

/// Everything but the variables' values. One rank does this faster than many.
void write_skeleton(const std::filesystem::path& path, const std::vector<Variable>& variables,
                    const FileHeader& header) {
  const Handle access = h5::serial_access();
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  const auto write_number = [&](const char* name, hid_t type, const void* value) {
    const Handle scalar(H5Screate(H5S_SCALAR));
    check(H5Awrite(Handle(H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type,
                   value));
  };
  write_number("format", H5T_NATIVE_INT64, &format_version);
  write_number("step", H5T_NATIVE_INT64, &header.step);
  write_number("time", H5T_NATIVE_DOUBLE, &header.time);
  h5::write_attributes(file, header.texts);
  for (const Variable& variable : variables) declare(file, variable);
  file.close();
}

void write_values(hid_t file, const Variable& variable) {
  const Slab& slab = variable.slab;
  const Handle dataset(H5Dopen2(file, variable.name.c_str(), H5P_DEFAULT));
  const Handle in_file(H5Dget_space(dataset));
  if (H5Sget_simple_extent_npoints(in_file) == 0) return;
  h5::select(in_file, slab.box);
  const Handle in_memory =
      h5::space_of({static_cast<hsize_t>(slab.box.height()), static_cast<hsize_t>(slab.pitch)});
  h5::select(in_memory, slab.box.relative_to(slab.box));

  std::vector<std::byte> staged;
  if (slab.memory == Slab::Memory::device && !slab.box.empty()) {
    staged.resize(((slab.box.height() - 1) * slab.pitch + slab.box.width()) * slab.element_bytes());
    device::copy_to_host(staged.data(), slab.first, staged.size());
  }
  check(H5Dwrite(dataset, h5::type_of(slab.type), in_memory, in_file, h5::collective_transfer(),
                 staged.empty() ? slab.first : staged.data()));
}

}  // namespace

std::string edge_name(const Axis& axis) { return axis.name + "_edge"; }

void write_variables(const Communicator& comm, const std::filesystem::path& path,
                     const std::vector<Variable>& variables, const FileHeader& header) {
  device::fence();
  const std::filesystem::path partial = temporary_name(path);
  try {
    comm.on_root([&] { write_skeleton(partial, variables, header); });
    const Handle access = h5::parallel_access(comm);
    Handle file(H5Fopen(partial.c_str(), H5F_ACC_RDWR, access));
    for (const Variable& variable : variables) write_values(file, variable);
    file.close();
  } catch (const Error& error) {
    throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
  comm.barrier();
  comm.on_root([&] { publish(path); });
}

}  // namespace miniapp::io
