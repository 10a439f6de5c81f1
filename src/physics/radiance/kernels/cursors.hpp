#pragma once

// Where a bundle of rays is on a table's curves. From one point to the next, most rays stay on
// the same curve and between the same two nodes. So the nodes are kept, and only the cursors that
// have to move touch the table.

#include <bit>
#include <cstdint>

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// Two pressure levels, and at each two temperatures.
inline constexpr int corners = 4;
/// There is one for each corner and ray; the rays run fastest.
inline constexpr int cursor_count = corners * bundle_rays;

/// Calls body(cursor, corner, ray) for all, in vector instructions.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_cursors(const Body& body) {
  MINIAPP_UNROLL
  for (int c = 0; c < corners; ++c) for_bundle([&](int r) { body(c * bundle_rays + r, c, r); });
}

#ifdef MINIAPP_GPU
/// The cursors that pass test(cursor, corner, ray). Each is a predicate of the GPU's.
class Choice {
public:
  template <class Test>
  KOKKOS_FORCEINLINE_FUNCTION explicit Choice(const Test& test) {
    for_cursors([&](int k, int c, int r) { is_chosen_[k] = test(k, c, r); });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_empty() const {
    return !(is_chosen_[0] | is_chosen_[1] | is_chosen_[2] | is_chosen_[3]);
  }

  /// Calls body(cursor, ray).
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Body& body) const {
    for_cursors([&](int k, int /*corner*/, int r) {
      if (is_chosen_[k]) body(k, r);
    });
  }

private:
  bool is_chosen_[corners];
};
#else
/// On a CPU each is a bit, and a loop over those costs only one branch that is hard to predict.
class Choice {
public:
  template <class Test>
  KOKKOS_FORCEINLINE_FUNCTION explicit Choice(const Test& test) {
    static_assert(cursor_count == 64);
    // Two corners fill a word as wide as the values that are tested.
    for (int c = 0; c < corners; c += 2) {
      std::uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
      for (int r = 0; r < bundle_rays; ++r) {
        const int k = c * bundle_rays + r;
        const std::uint32_t even = test(k, c, r);
        const std::uint32_t odd = test(k + bundle_rays, c + 1, r);
        bits |= (even | odd << bundle_rays) << r;
      }
      bits_ |= std::uint64_t{bits} << (c * bundle_rays);
    }
  }

  [[nodiscard]] bool is_empty() const { return bits_ == 0; }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Body& body) const {
    for (std::uint64_t bits = bits_; bits != 0; bits &= bits - 1) {
      const std::size_t k = std::countr_zero(bits);
      body(k, k % bundle_rays);
    }
  }

private:
  std::uint64_t bits_ = 0;
};
#endif

/// One of the two values of the nodes at both ends of each cursor's piece.
struct Ends {
  alignas(4 * bundle_rays) float low[cursor_count] = {};
  float high[cursor_count] = {};
};

/// Each is on a piece of a curve: the straight line between two nodes. The end pieces reach to
/// infinity.
///
/// No branch waits for a value from the table, so that many loads are under way at a time.
class Cursors {
public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Cursors(const DeviceTable& table) : table_(table) {
    for_cursors([&](int k, int /*corner*/, int /*ray*/) { curves_[k] = -1; });
  }

  /// Puts each cursor on curve_of(corner, ray), at its ray's emissivity.
  template <class Curves>
  KOKKOS_FORCEINLINE_FUNCTION void find(const Curves& curve_of, const float* wanted) {
    const Choice lost([&](int k, int c, int r) {
      const int before = curves_[k];
      curves_[k] = curve_of(c, r);
      return (curves_[k] != before) | ((wanted[r] < emissivity.low[k]) & (nodes_[k] > firsts_[k]));
    });
    int buckets[bundle_rays];
    for_bundle([&](int r) { buckets[r] = bucket_of(wanted[r]); });
    lost.for_each([&](auto k, auto r) {
      const int curve = curves_[k];
      firsts_[k] = table_.first_nodes[curve];
      lasts_[k] = table_.first_nodes[curve + 1] - 2;
      nodes_[k] = firsts_[k] + table_.guides[curve * guide_buckets + buckets[r]];
    });
    lost.for_each([&](auto k, auto /*ray*/) { load(k); });
    climb(emissivity, [&](int /*cursor*/, int r) { return wanted[r]; });
  }

  /// Moves each cursor along its curve to a column density, which its ray's `added` led to.
  KOKKOS_FORCEINLINE_FUNCTION void move_to(const float* wanted, const float* added) {
    // A retrieval may try a negative mixing ratio. The search then starts from the first piece.
    Choice([&](int /*cursor*/, int /*corner*/, int r) {
      return added[r] < 0;
    }).for_each([&](auto k, auto /*ray*/) {
      nodes_[k] = firsts_[k];
      load(k);
    });
    climb(column, [&](int k, int /*ray*/) { return wanted[k]; });
  }

  Ends column;
  Ends emissivity;

private:
  KOKKOS_FORCEINLINE_FUNCTION void load(std::size_t k) {
    const Node* piece = table_.nodes + nodes_[k];
    const Node low = piece[0];
    const Node high = piece[1];
    column.low[k] = low.column;
    column.high[k] = high.column;
    emissivity.low[k] = low.emissivity;
    emissivity.high[k] = high.emissivity;
  }

  template <class Wanted>
  KOKKOS_FORCEINLINE_FUNCTION void climb(const Ends& ends, const Wanted& wanted) {
    while (true) {
      const Choice behind([&](int k, int /*corner*/, int r) {
        return (ends.high[k] <= wanted(k, r)) & (nodes_[k] < lasts_[k]);
      });
      if (behind.is_empty()) return;
      behind.for_each([&](auto k, auto /*ray*/) {
        const Node next = table_.nodes[++nodes_[k] + 1];
        column.low[k] = column.high[k];
        emissivity.low[k] = emissivity.high[k];
        column.high[k] = next.column;
        emissivity.high[k] = next.emissivity;
      });
    }
  }

  int curves_[cursor_count];
  int nodes_[cursor_count] = {};   ///< Where the pieces start,
  int firsts_[cursor_count] = {};  ///< and where the first and the last of their curves do.
  int lasts_[cursor_count] = {};
  DeviceTable table_;
};

}  // namespace miniapp::radiance
