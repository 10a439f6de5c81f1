#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "halo/exchange.hpp"
#include "sweep/schedule.hpp"

namespace miniapp::sweep {

/// Fetches the ghost cells of a kernel's evolving fields, before each pass of a series.
template <class Kernel>
class GhostFetcher {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;

public:
  GhostFetcher(const Decomposition& mesh, int depth, int halo_width, bool in_place)
      : for_all_(mesh, halo_width, corners_of(depth), Is::count(Role::evolving)) {
    int count = 0;
    for (int f = 0; f < Is::fields; ++f) count += goes_stale_in_place(f) ? 1 : 0;
    if (in_place) for_stale_.emplace(mesh, halo_width, corners_of(depth), count);
  }

  /// Does nothing if they are on their way already. field_at(f) gives field f.
  template <class FieldAt>
  void start(const FieldAt& field_at) {
    if (under_way_ != nullptr) return;
    const bool stale_only = for_stale_ && series_has_begun_;
    std::vector<Field<Real>> fields;
    for (int f = 0; f < Is::fields; ++f) {
      if (stale_only ? goes_stale_in_place(f) : Is::is(f, Role::evolving)) {
        fields.push_back(field_at(f));
      }
    }
    series_has_begun_ = true;
    if (fields.empty()) return;
    under_way_ = stale_only ? &*for_stale_ : &for_all_;
    under_way_->start(fields);
  }

  void finish() {
    if (under_way_ != nullptr) std::exchange(under_way_, nullptr)->finish();
  }

  /// After this, others may change the fields.
  void end_series() {
    finish();
    series_has_begun_ = false;
  }

private:
  static halo::Corners corners_of(int depth) {
    const auto& reach = Kernel::stages.front().reach;
    const bool is_plain_cross =
        depth * Is::stages == 1 &&
        std::none_of(reach.begin(), reach.end(), [](unsigned r) { return (r & diagonals) != 0; });
    return is_plain_cross ? halo::Corners::without : halo::Corners::with;
  }

  /// The first stage covers every ghost cell that is read of the fields that it writes. In place,
  /// such a field keeps them up to date, unless a later stage, with a narrower rim, writes it too.
  static constexpr bool goes_stale_in_place(int field) {
    bool written_later = false;
    for (int stage = 1; stage < Is::stages; ++stage) written_later |= Is::writes(stage, field);
    return Is::is(field, Role::evolving) && written_later;
  }

  halo::Exchange<Real> for_all_;
  std::optional<halo::Exchange<Real>> for_stale_;
  halo::Exchange<Real>* under_way_ = nullptr;
  bool series_has_begun_ = false;
};

}  // namespace miniapp::sweep
