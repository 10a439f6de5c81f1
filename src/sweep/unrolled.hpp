#pragma once

#include <utility>

#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::sweep {

template <class Body, int... Numbers>
KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Body& body,
                                          std::integer_sequence<int, Numbers...> /*numbers*/) {
  (body.template operator()<Numbers>(), ...);
}

/// Calls body<0>() … body<Count − 1>(), so that each call may index registers by its number.
template <int Count, class Body>
KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Body& body) {
  unrolled(body, std::make_integer_sequence<int, Count>());
}

}  // namespace miniapp::sweep
