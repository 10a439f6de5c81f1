#pragma once

// The fields of a series of sweeps, and the test that they fit the kernel.

#include <algorithm>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/sweep/kernel.hpp"

namespace miniapp::sweep {

/// A field as `advance` takes it: a DoubleBuffer if it is evolving, else a Field.
template <class Real, int D = 2>
struct Operand {
  Operand(DoubleBuffer<Real, D>& both) : field(&both.current), buffers(&both) {}
  Operand(const Field<Real, D>& single) : field(&single) {}

  const Field<Real, D>* field;
  DoubleBuffer<Real, D>* buffers = nullptr;
};

/// Returns why a field does not fit a sweep over these cells, or nothing if it does.
template <class Real, int D>
std::string misfit_of(const Field<Real, D>& field, const Field<Real, D>& first,
                      const BoxOf<D>& owned, int halo) {
  using std::to_string;
  const auto shape = [](const BoxOf<D>& box) {
    return to_string(box.width()) + " x " + to_string(box.height()) +
           (D == 3 ? " x " + to_string(box.depth()) : "");
  };
  if (field.origin() == nullptr) return "it has not been allocated";
  if (field.owned().extent() != owned.extent()) {
    return "it has " + shape(field.owned()) + " cells on this rank, but the sweep has " +
           shape(owned);
  }
  if (field.halo() < halo) {
    return "its halo is " + to_string(field.halo()) + ", but the sweep needs " + to_string(halo) +
           " (see Sweep::halo)";
  }
  if (field.pitch() != first.pitch() || field.plane_pitch() != first.plane_pitch()) {
    return "its halo is " + to_string(field.halo()) + ", but that of '" + first.name() + "' is " +
           to_string(first.halo());
  }
  return {};
}

/// Throws std::logic_error, with the field's name and the reason, unless all fields fit.
template <class Real, int D>
void check_operands(const char* sweep, std::span<const Role> roles,
                    std::initializer_list<Operand<Real, D>> fields, const BoxOf<D>& owned,
                    int halo) {
  const auto stored = std::ssize(roles) - std::count(roles.begin(), roles.end(), Role::scratch);
  if (std::ssize(fields) != stored) {
    throw std::logic_error(std::string("the sweep '") + sweep + "' takes " +
                           std::to_string(stored) + " fields, but was given " +
                           std::to_string(fields.size()));
  }
  const auto refuse = [&](const Field<Real, D>& field, const std::string& reason) {
    throw std::logic_error("the field '" + field.name() + "' does not fit the sweep '" + sweep +
                           "': " + reason);
  };
  const auto check = [&](const Field<Real, D>& field) {
    const std::string reason = misfit_of(field, *fields.begin()->field, owned, halo);
    if (!reason.empty()) refuse(field, reason);
  };
  for (int f = 0; f < stored; ++f) {
    const Operand<Real, D>& operand = fields.begin()[f];
    const bool evolves = roles[f] == Role::evolving;
    if ((operand.buffers != nullptr) != evolves) {
      refuse(*operand.field, evolves ? "an evolving field must be a DoubleBuffer"
                                     : "only an evolving field may be a DoubleBuffer");
    }
    check(*operand.field);
    if (evolves) check(operand.buffers->spare);
  }
}

}  // namespace miniapp::sweep
