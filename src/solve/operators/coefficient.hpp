#pragma once

#include "miniapp/detail/core/mesh/field.hpp"

namespace miniapp::solve {

/// A number for each cell: a constant, or a field.
template <class Real, int D>
struct Coefficient {
  Coefficient(Real value = 0) : constant(value) {}
  Coefficient(const Field<Real, D>& values) : field(values) {}

  [[nodiscard]] bool is_constant() const { return field.origin() == nullptr; }

  Real constant = 0;
  Field<Real, D> field;
};

}  // namespace miniapp::solve
