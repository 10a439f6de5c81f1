#include "miniapp/detail/io/hdf5/stored_slab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp::io {
namespace {

/// Calls visit with a number of the slab's type.
template <class Visit>
void with_real_type_of(const Slab& slab, const Visit& visit) {
  if (slab.type == Slab::Type::float32) {
    visit(float{});
  } else {
    visit(double{});
  }
}

template <class Value, class Mask>
void blank_out(Value* values, const Mask* mask, Index count) {
  for (Index k = 0; k < count; ++k) {
    if (std::isnan(mask[k])) values[k] = std::numeric_limits<Value>::quiet_NaN();
  }
}

}  // namespace

StoredSlab StoredSlab::of(const Variable& variable) {
  const Box3 box = variable.slab.cells();
  if (!box.empty() && box.clipped_to(box_of(shape_of(variable))) != box) {
    throw std::logic_error(fmt::format("the slab of '{}' reaches beyond its axes", variable.name));
  }
  StoredSlab stored{variable.slab, shape_of(variable)};
  if (!variable.make_rows) return stored;
  if (variable.axes.size() > 2) {
    throw std::logic_error(fmt::format("'{}' is 3-D, and cannot use make_rows", variable.name));
  }
  stored.make_rows = [make = variable.make_rows](const Box& rows, void* values) {
    make(rows, static_cast<double*>(values));
  };
  return stored;
}

std::vector<std::byte> StoredSlab::packed(const Box3& rows) const {
  std::vector<std::byte> bytes(rows.cells() * slab.element_bytes());
  if (make_rows) {
    make_rows(from_3d<2>(rows), bytes.data());
    return bytes;
  }
  HostCopy copy(slab.clipped_to(rows));
  const Slab on_host = copy.slab();
  std::byte* next = bytes.data();
  for_each_row(rows, [&](Index y, Index z) {
    const auto* row = static_cast<const std::byte*>(on_host.address_of(rows.x0, y, z));
    next = std::copy_n(row, rows.width() * slab.element_bytes(), next);
  });
  return bytes;
}

StoredSlab StoredSlab::masked_by(const StoredSlab& mask) const {
  if (slab.box.empty()) return *this;
  if (shape.z > 1 || mask.slab.cells() != slab.cells() || slab.type == Slab::Type::int64 ||
      mask.slab.type == Slab::Type::int64) {
    throw std::logic_error("a variable and its mask must be real, 2-D, and hold the same cells");
  }
  const auto make = [plain = *this, mask](const Box& rows, void* values) {
    const std::vector<std::byte> unmasked = plain.packed(to_3d(rows));
    const std::vector<std::byte> marks = mask.packed(to_3d(rows));
    std::memcpy(values, unmasked.data(), unmasked.size());
    with_real_type_of(plain.slab, [&]<class Value>(Value /*type*/) {
      with_real_type_of(mask.slab, [&]<class Mask>(Mask /*type*/) {
        blank_out(static_cast<Value*>(values), reinterpret_cast<const Mask*>(marks.data()),
                  rows.cells());
      });
    });
  };
  return {{slab.box, nullptr, slab.box.width(), slab.type}, shape, offset, make};
}

}  // namespace miniapp::io
