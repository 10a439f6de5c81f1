#pragma once

#include <vector>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::test {

/// A host copy of a field's cells, ghosts included, addressed by global indices.
template <class T, int D = 2>
class HostField {
public:
  HostField(const Field<T, D>& field, const DecompositionOf<D>& decomposition)
      : box_(to_3d(decomposition.owned().grown(field.halo()))),
        slab_(field.slab(from_3d<D>(box_))),
        values_(box_.empty() ? 0 : index(box_.x1 - 1, box_.y1 - 1, box_.z1 - 1) + 1) {
    device::copy_to_host(values_.data(), slab_.first, values_.size() * sizeof(T));
  }

  T& operator()(Index x, Index y, Index z = 0) { return values_.at(index(x, y, z)); }

  void copy_back() const {
    device::copy_from_host(slab_.first, values_.data(), values_.size() * sizeof(T));
  }

private:
  [[nodiscard]] Index index(Index x, Index y, Index z) const {
    return (z - box_.z0) * slab_.plane_pitch + (y - box_.y0) * slab_.pitch + x - box_.x0;
  }

  Box3 box_;
  Slab slab_;
  std::vector<T> values_;
};

template <class Visit>
void visit_cells(const Box& box, const Visit& visit) {
  for (Index y = box.y0; y < box.y1; ++y) {
    for (Index x = box.x0; x < box.x1; ++x) visit(x, y);
  }
}

template <class Visit>
void visit_cells3(const Box3& box, const Visit& visit) {
  for_each_row(box, [&](Index y, Index z) {
    for (Index x = box.x0; x < box.x1; ++x) visit(x, y, z);
  });
}

/// Sets the cells of a box, in global indices, to value(x, y).
template <class T, class Value>
void set_cells(const Field<T>& field, const Decomposition& decomposition, const Box& box,
               const Value& value) {
  HostField<T> host(field, decomposition);
  visit_cells(box, [&](Index x, Index y) { host(x, y) = static_cast<T>(value(x, y)); });
  host.copy_back();
}

}  // namespace miniapp::test
