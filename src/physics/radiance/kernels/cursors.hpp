#pragma once

// A cursor caches a ray's position on one curve of an emissivity table. From one point to the next,
// most rays stay on the same curve and between the same two nodes. So the nodes are kept, and only
// the cursors that have to move touch the table.

#include <bit>
#include <cstdint>

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// Bilinear interpolation takes four curves: two temperatures at each of two pressure levels.
inline constexpr int corners = 4;
/// There is a cursor for each corner and ray; the ray's index runs fastest.
inline constexpr int cursor_count = corners * bundle_rays;

/// Calls body(cursor, corner, ray) for all, in vector instructions.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_cursors(const Body& body) {
  MINIAPP_UNROLL
  for (int c = 0; c < corners; ++c) for_bundle([&](int r) { body(c * bundle_rays + r, c, r); });
}

#ifdef MINIAPP_GPU
/// Marks the cursors that pass test(cursor, corner, ray). A GPU keeps each mark in a predicate
/// register.
class CursorMask {
public:
  template <class Test>
  KOKKOS_FORCEINLINE_FUNCTION explicit CursorMask(const Test& test) {
    for_cursors([&](int k, int c, int r) { is_marked_[k] = test(k, c, r); });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_empty() const {
    return !(is_marked_[0] | is_marked_[1] | is_marked_[2] | is_marked_[3]);
  }

  /// Calls body(cursor, ray).
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Body& body) const {
    for_cursors([&](int k, int /*corner*/, int r) {
      if (is_marked_[k]) body(k, r);
    });
  }

private:
  bool is_marked_[corners];
};
#else
/// On a CPU each mark is a bit, and a loop over the set bits costs only one branch that is hard to
/// predict.
class CursorMask {
public:
  template <class Test>
  KOKKOS_FORCEINLINE_FUNCTION explicit CursorMask(const Test& test) {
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

/// Holds the column density, or the emissivity, at both ends of each cursor's interval.
struct Ends {
  alignas(4 * bundle_rays) float low[cursor_count] = {};
  float high[cursor_count] = {};
};

/// Each cursor is on an interval between two nodes, in which its curve is linear. The end intervals
/// reach to infinity.
///
/// No branch waits for a value from the table, so that many loads are in flight at a time.
class Cursors {
public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Cursors(const DeviceTable& table) : table_(table) {
    for_cursors([&](int k, int /*corner*/, int /*ray*/) { curves_[k] = -1; });
  }

  /// Puts each cursor on curve_of(corner, ray), at its ray's emissivity.
  template <class Curves>
  KOKKOS_FORCEINLINE_FUNCTION void find(const Curves& curve_of, const float* wanted) {
    const CursorMask stale([&](int k, int c, int r) {
      const int before = curves_[k];
      curves_[k] = curve_of(c, r);
      return (curves_[k] != before) | ((wanted[r] < emissivity.low[k]) & (nodes_[k] > firsts_[k]));
    });
    int buckets[bundle_rays];
    for_bundle([&](int r) { buckets[r] = bucket_of(wanted[r]); });
    stale.for_each([&](auto k, auto r) {
      const int curve = curves_[k];
      firsts_[k] = table_.first_nodes[curve];
      lasts_[k] = table_.first_nodes[curve + 1] - 2;
      nodes_[k] = firsts_[k] + table_.guides[curve * guide_buckets + buckets[r]];
    });
    stale.for_each([&](auto k, auto /*ray*/) { load(k); });
    advance(emissivity, [&](int /*cursor*/, int r) { return wanted[r]; });
  }

  /// Moves each cursor along its curve to a column density, which its ray's `added` led to.
  KOKKOS_FORCEINLINE_FUNCTION void move_to(const float* wanted, const float* added) {
    // A retrieval may try a negative mixing ratio. The search then starts from the first interval.
    CursorMask([&](int /*cursor*/, int /*corner*/, int r) {
      return added[r] < 0;
    }).for_each([&](auto k, auto /*ray*/) {
      nodes_[k] = firsts_[k];
      load(k);
    });
    advance(column, [&](int k, int /*ray*/) { return wanted[k]; });
  }

  Ends column;
  Ends emissivity;

private:
  KOKKOS_FORCEINLINE_FUNCTION void load(std::size_t k) {
    const Node* interval = table_.nodes + nodes_[k];
    const Node low = interval[0];
    const Node high = interval[1];
    column.low[k] = low.column;
    column.high[k] = high.column;
    emissivity.low[k] = low.emissivity;
    emissivity.high[k] = high.emissivity;
  }

  template <class Wanted>
  KOKKOS_FORCEINLINE_FUNCTION void advance(const Ends& ends, const Wanted& wanted) {
    while (true) {
      const CursorMask behind([&](int k, int /*corner*/, int r) {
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
  /// The node at which each cursor's interval starts.
  int nodes_[cursor_count] = {};
  /// The nodes at which the first and the last interval of each cursor's curve start.
  int firsts_[cursor_count] = {};
  int lasts_[cursor_count] = {};
  DeviceTable table_;
};

}  // namespace miniapp::radiance
