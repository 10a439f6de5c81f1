#pragma once

// HDF5's C interface with exceptions and ownership. Nothing here is collective.

#include <hdf5.h>

#include <filesystem>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io::h5 {

/// Passes on what an HDF5 call returned, or throws a RunError with HDF5's own reason.
hid_t check(hid_t result);

/// Owns any HDF5 object.
class Handle {
public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept;
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  /// For an object that was written, whose closing can fail.
  void close();
  operator hid_t() const { return id_; }

private:
  hid_t id_;
};

/// No way of opening a file needs file locks.
Handle open_to_read(const std::filesystem::path& path);
Handle open_to_write(const std::filesystem::path& path);
Handle create(const std::filesystem::path& path);
std::vector<std::string> member_names(hid_t group);

hid_t type_of(Slab::Type type);
/// Without any sides, it is a single value.
Handle space_of(const std::vector<hsize_t>& shape);

/// A 1-D dataset is a single row, and a 2-D one a single plane.
Extent3 extent_of(hid_t dataset);
Slab::Type slab_type_of(hid_t dataset);
/// The slab is in host memory.
void read(hid_t dataset, const Slab& slab);

void write_attributes(hid_t object, const Attributes& attributes);
void write_number(hid_t object, const char* attribute_name, hid_t type, const void* value);
std::string read_text(hid_t object, const char* attribute_name);
Index read_integer(hid_t object, const char* attribute_name);
double read_real(hid_t object, const char* attribute_name);

}  // namespace miniapp::io::h5
