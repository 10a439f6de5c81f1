#pragma once

#include <vector>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::test {

/// A host copy of a field's cells, ghosts included, addressed by global indices.
template <class T>
class HostField {
public:
  HostField(const Field<T>& field, const Decomposition& decomposition)
      : slab_(field.slab(decomposition.owned().grown(field.halo()))),
        values_(slab_.box.empty() ? 0
                                  : (slab_.box.height() - 1) * slab_.pitch + slab_.box.width()) {
    device::copy_to_host(values_.data(), slab_.first, values_.size() * sizeof(T));
  }

  T& operator()(Index x, Index y) {
    return values_.at((y - slab_.box.y0) * slab_.pitch + x - slab_.box.x0);
  }

  void copy_back() const {
    device::copy_from_host(slab_.first, values_.data(), values_.size() * sizeof(T));
  }

private:
  Slab slab_;
  std::vector<T> values_;
};

template <class Visit>
void visit_cells(const Box& box, const Visit& visit) {
  for (Index y = box.y0; y < box.y1; ++y) {
    for (Index x = box.x0; x < box.x1; ++x) visit(x, y);
  }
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
