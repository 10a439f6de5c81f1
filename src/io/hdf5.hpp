#pragma once

// HDF5's C interface with exceptions and ownership.

#include <hdf5.h>

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/variable.hpp"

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

  /// For a file that was written, whose closing can fail.
  void close();
  operator hid_t() const { return id_; }

private:
  hid_t id_;
};

/// How to open a file: on this rank alone, or on all together. Neither needs file locks.
Handle serial_access();
Handle parallel_access(const Communicator& comm);
Handle collective_transfer();

hid_t type_of(Slab::Type type);
Handle space_of(const std::vector<hsize_t>& shape);
/// Selects a box of a 2-D space, or its columns in a 1-D one.
void select(hid_t space, const Box& box);

void write_attributes(hid_t object, const Attributes& attributes);

}  // namespace miniapp::io::h5
