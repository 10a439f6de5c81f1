#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/sweep/schedule.hpp"

namespace miniapp::sweep {

/// The exchanges that fetch the ghost cells of a kernel's evolving fields, in a series of passes.
template <class Kernel>
class GhostFetcher {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr int D = Is::dimensions;
  static_assert(most_fields <= halo::Exchange<Real>::most_fields);

public:
  GhostFetcher(const DecompositionOf<D>& mesh, int depth, int width, bool in_place)
      : for_all_(mesh, width, corners_of(depth, width), Is::count(Role::evolving)) {
    int count = 0;
    for (int f = 0; f < Is::fields; ++f) count += goes_stale_in_place(f) ? 1 : 0;
    if (in_place) for_stale_.emplace(mesh, width, corners_of(depth, width), count);
  }

  /// The exchange that is due next, with its fields. field_at(f) gives field f.
  template <class FieldAt>
  halo::Rider<Real, D> next(const FieldAt& field_at) {
    const bool stale_only = std::exchange(series_has_begun_, true) && for_stale_;
    halo::Rider<Real, D> due{stale_only ? *for_stale_ : for_all_, {}};
    for (int f = 0; f < Is::fields; ++f) {
      if (stale_only ? goes_stale_in_place(f) : Is::is(f, Role::evolving)) {
        due.fields.push_back(field_at(f));
      }
    }
    return due;
  }

  /// Others may have changed the fields since the last series.
  void begin_series() { series_has_begun_ = false; }

private:
  static halo::Corners corners_of(int depth, int width) {
    const auto& reach = Kernel::stages.front().reach;
    const bool is_plain_cross =
        depth * Is::stages == 1 && width <= 1 &&
        std::none_of(reach.begin(), reach.end(),
                     [](const Stencil& stencil) { return stencil.has_diagonals(); });
    return is_plain_cross ? halo::Corners::without : halo::Corners::with;
  }

  /// The first stage covers every ghost cell that is read of the fields that it writes. In place,
  /// such a field keeps them up to date, unless a later stage, with a narrower overlap, writes it.
  static constexpr bool goes_stale_in_place(int field) {
    bool written_later = false;
    for (int stage = 1; stage < Is::stages; ++stage) written_later |= Is::writes(stage, field);
    return Is::is(field, Role::evolving) && written_later;
  }

  halo::Exchange<Real, D> for_all_;
  std::optional<halo::Exchange<Real, D>> for_stale_;
  bool series_has_begun_ = false;
};

}  // namespace miniapp::sweep
