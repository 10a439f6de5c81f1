#pragma once

#include <cstdint>

#include <miniapp/mesh.hpp>

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Maps each cell to the material of the last state that covers it. A state's number takes a
/// quarter of the memory that a density would.
template <int D>
class Materials {
public:
  using Number = std::uint16_t;
  static_assert(most_states - 1 <= std::numeric_limits<Number>::max());

  /// Each state visits only its own box, and nothing waits for the device.
  Materials(const Settings& settings, const DecompositionOf<D>& mesh);

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Material& operator()(int i, int j, int k) const {
    return table_(numbers_(i, j, k));
  }

private:
  Field<Number, D> numbers_;
  Kokkos::View<Material*, MemorySpace> table_;
};

}  // namespace miniapp::tealeaf
