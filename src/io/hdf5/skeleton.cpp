// netCDF-4 is HDF5 in which a dimension is a dimension scale, so one writer serves both layouts.

#include "miniapp/detail/io/hdf5/skeleton.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/cf/axes.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/compressed_write.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp::io {
namespace {

using h5::check;
using h5::Handle;
using Shape = std::vector<hsize_t>;

std::vector<double> sampled(const std::function<double(Index)>& coordinate, Index count) {
  std::vector<double> values(count);
  for (Index k = 0; k < count; ++k) values[k] = coordinate(k);
  return values;
}

class Skeleton {
public:
  Skeleton(hid_t file, const std::vector<Variable>& variables, const FileOptions& options)
      : file_(file), variables_(variables), options_(options) {}

  void write_header(const FileHeader& header) {
    h5::write_number(file_, "format", H5T_NATIVE_INT64, &format_version);
    h5::write_number(file_, "step", H5T_NATIVE_INT64, &header.step);
    h5::write_number(file_, "time", H5T_NATIVE_DOUBLE, &header.time);
    h5::write_attributes(file_, header.texts);
    if (!options_.coordinates) return;
    h5::write_attributes(file_, {{"Conventions", "CF-1.8"}});
    if (!options_.has_time) return;
    Attributes attributes = {{"long_name", "Simulated time"}, {"axis", "T"}};
    attributes.merge(calendar());
    write_scale(unused("time"), {header.time}, attributes);
  }

  /// Returns where in the file the values belong.
  Index declare(const Variable& variable) {
    const bool leads_with_time = options_.has_time && options_.is_netcdf;
    Shape shape(leads_with_time ? 1 : 0, 1);
    for (const Axis& axis : variable.axes) shape.push_back(axis.size);
    const hid_t type = h5::type_of(variable.slab.type);
    const Handle dataset = create(variable.name, type, shape, storage_of(variable, shape.size()));
    Attributes attributes = variable.attributes;
    attributes["units"] = variable.units;
    attributes["long_name"] = variable.description;
    if (options_.coordinates) {
      unsigned dimension = 0;
      if (leads_with_time) attach(dataset, unused("time"), dimension++);
      for (const Axis& axis : variable.axes) {
        if (!holds(axis.name)) write_axis(axis);
        attach(dataset, axis.name, dimension++);
        if (axis.labels.empty()) continue;
        std::string& coordinates = attributes["coordinates"];
        coordinates += fmt::format("{}{}", coordinates.empty() ? "" : " ", labels_name(axis));
      }
      if (const auto mapping = mapping_of(variable)) attributes["grid_mapping"] = *mapping;
      write_fill_value(dataset, variable.slab.type);
    }
    h5::write_attributes(dataset, attributes);
    return is_compressed(variable, options_) ? 0 : static_cast<Index>(H5Dget_offset(dataset));
  }

private:
  [[nodiscard]] bool holds(const std::string& name) const {
    return check(H5Lexists(file_, name.c_str(), H5P_DEFAULT)) > 0;
  }

  /// A name for one of the framework's datasets, which gives way to the plug-in's names.
  [[nodiscard]] std::string unused(std::string name) const {
    const auto has_it = [&](const Variable& variable) {
      return variable.name == name || std::ranges::count(variable.axes, name, &Axis::name) > 0;
    };
    while (std::ranges::any_of(variables_, has_it)) name += '_';
    return name;
  }

  [[nodiscard]] std::string labels_name(const Axis& axis) const {
    return unused(axis.name + "_name");
  }

  [[nodiscard]] Attributes calendar() const {
    return {{"standard_name", "time"},
            {"units", "seconds since " + options_.systems.epoch},
            {"calendar", "proleptic_gregorian"}};
  }

  /// The space is claimed at once, since the ranks write to it without HDF5.
  static Handle contiguous() {
    Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
    check(H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
    return properties;
  }

  [[nodiscard]] Handle storage_of(const Variable& variable, std::size_t dimensions) const {
    if (!is_compressed(variable, options_)) return contiguous();
    const Extent3 chunk = chunk_of(variable.shape(), variable.slab.element_bytes());
    const Shape sides{1, static_cast<hsize_t>(chunk.z), static_cast<hsize_t>(chunk.y),
                      static_cast<hsize_t>(chunk.x)};
    Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_chunk(properties, static_cast<int>(dimensions), &sides.at(4 - dimensions)));
    check(H5Pset_shuffle(properties));
    check(H5Pset_deflate(properties, options_.compression));
    return properties;
  }

  [[nodiscard]] Handle create(const std::string& name, hid_t type, const Shape& shape,
                              const Handle& storage = contiguous()) const {
    return Handle(H5Dcreate2(file_, name.c_str(), type, h5::space_of(shape), H5P_DEFAULT, storage,
                             H5P_DEFAULT));
  }

  [[nodiscard]] Handle write(const std::string& name, hid_t type, const Shape& shape,
                             const void* values) const {
    Handle dataset = create(name, type, shape);
    check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    return dataset;
  }

  void attach(hid_t dataset, const std::string& scale, unsigned dimension) const {
    check(
        H5DSattach_scale(dataset, Handle(H5Dopen2(file_, scale.c_str(), H5P_DEFAULT)), dimension));
  }

  void write_scale(const std::string& name, const std::vector<double>& values,
                   const Attributes& attributes) const {
    Handle scale = write(name, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
    check(H5DSset_scale(scale, name.c_str()));
    h5::write_attributes(scale, attributes);
    scale.close();
  }

  /// Writes a table whose rows belong to the axis, and whose columns have no coordinates.
  void write_table(const std::string& name, hid_t type, const void* values, const Axis& axis,
                   const std::string& columns_name, std::size_t columns,
                   const Attributes& attributes = {}) const {
    if (!holds(columns_name)) {
      const std::vector<float> zeros(columns);
      Handle scale = write(columns_name, H5T_NATIVE_FLOAT, {columns}, zeros.data());
      // The netCDF-4 format prescribes these words.
      const std::string mark =
          fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", columns);
      check(H5DSset_scale(scale, mark.c_str()));
      scale.close();
    }
    Handle table = write(name, type, {static_cast<hsize_t>(axis.size), columns}, values);
    attach(table, axis.name, 0);
    attach(table, columns_name, 1);
    h5::write_attributes(table, attributes);
    table.close();
  }

  void write_axis(const Axis& axis) const {
    Attributes attributes = options_.is_netcdf && cf::is_time(axis) ? calendar() : Attributes{};
    attributes.insert({"units", axis.units});
    attributes.insert(axis.attributes.begin(), axis.attributes.end());
    const bool has_bounds = axis.edge && options_.is_netcdf;
    if (has_bounds) attributes["bounds"] = unused(axis.name + "_bounds");
    write_scale(axis.name, sampled(axis.centre, axis.size), attributes);
    if (has_bounds) {
      const auto bound = [&](Index k) { return axis.edge((k + 1) / 2); };
      write_table(attributes["bounds"], H5T_NATIVE_DOUBLE, sampled(bound, 2 * axis.size).data(),
                  axis, unused("bounds"), 2);
    } else if (axis.edge) {
      write_scale(edge_name(axis), sampled(axis.edge, axis.size + 1), {{"units", axis.units}});
    }
    if (!axis.labels.empty()) write_labels(axis);
  }

  /// Each label is a row of characters, which is the form of text that all netCDF readers know.
  void write_labels(const Axis& axis) const {
    std::size_t length = 1;
    for (const std::string& label : axis.labels) length = std::max(length, label.size());
    std::string rows(length * axis.size, '\0');
    for (Index k = 0; k < axis.size; ++k) axis.labels.at(k).copy(&rows[k * length], length);
    write_table(labels_name(axis), H5T_C_S1, rows.data(), axis, unused(axis.name + "_letter"),
                length, {{"long_name", "Name"}, {"_Encoding", "utf-8"}});
  }

  static void write_fill_value(hid_t dataset, Slab::Type type) {
    const float single = std::numeric_limits<float>::quiet_NaN();
    const double twice = std::numeric_limits<double>::quiet_NaN();
    if (type == Slab::Type::float32)
      h5::write_number(dataset, "_FillValue", H5T_NATIVE_FLOAT, &single);
    if (type == Slab::Type::float64)
      h5::write_number(dataset, "_FillValue", H5T_NATIVE_DOUBLE, &twice);
  }

  /// Returns the name of a map's grid mapping variable, which is written for the first map.
  [[nodiscard]] std::optional<std::string> mapping_of(const Variable& variable) const {
    std::optional<cf::GridMapping> mapping;
    if (cf::is_geographic(variable)) mapping = cf::wgs84();
    if (cf::is_projected(variable)) mapping = options_.systems.projection;
    if (!mapping) return std::nullopt;
    std::string name = unused("crs");
    if (holds(name)) return name;
    const int no_meaning = 0;
    Handle crs = write(name, H5T_NATIVE_INT, {}, &no_meaning);
    h5::write_attributes(crs, mapping->texts);
    for (const auto& [key, number] : mapping->numbers) {
      h5::write_number(crs, key.c_str(), H5T_NATIVE_DOUBLE, &number);
    }
    crs.close();
    return name;
  }

  hid_t file_;
  const std::vector<Variable>& variables_;
  const FileOptions& options_;
};

}  // namespace

bool is_compressed(const Variable& variable, const FileOptions& options) {
  return options.compression > 0 && variable.axes.size() > 1 && variable.shape().count() > 0;
}

std::vector<Index> write_skeleton(const std::filesystem::path& path,
                                  const std::vector<Variable>& variables, const FileHeader& header,
                                  const FileOptions& options) try {
  Handle file = h5::create(temporary_name(path));
  Skeleton skeleton(file, variables, options);
  skeleton.write_header(header);
  std::vector<Index> offsets;
  offsets.reserve(variables.size());
  for (const Variable& variable : variables) offsets.push_back(skeleton.declare(variable));
  file.close();
  return offsets;
} catch (const RunError& error) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
}

}  // namespace miniapp::io
