#pragma once

// Vectorised loops along a row. They run on into the row's padding, to a whole number of vectors,
// since a scalar remainder would take as long as the rest of a short row. A body is told whether
// its cell is inside the row. If it is not, the body may store only what the cell holds already.

#include <algorithm>
#include <cstring>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"

namespace miniapp::solve {

/// The floats in the widest vector. A field has at least so much padding.
inline constexpr int vector_cells = 16;

/// Calls body(i, is_inside) for first ≤ i < end. No call may read what another writes.
template <class Body>
void along_row(int first, int end, const Body& body) {
  const int count = (end - first + vector_cells - 1) & -vector_cells;
  // Under `omp simd`, GCC would keep a stencil's small objects in memory, one for each lane.
#ifdef __clang__
#pragma omp simd
#else
#pragma GCC ivdep
#endif
  for (int place = 0; place < count; ++place) body(first + place, first + place < end);
}

/// Calls add(sum, terms, count) for the Terms<Count> that the body gives. They are stored before
/// they are added, so that both loops vectorise.
template <std::size_t Count, class Body, class Add>
void add_along_row(int first, int end, const Body& body, const Add& add) {
  constexpr int longest_run = 512;
  alignas(64) double terms[Count][longest_run];
  for (; first < end; first += longest_run) {
    const int count = std::min(longest_run, end - first);
    along_row(first, first + count, [&](int i, bool is_inside) {
      const Terms<Count> values = body(i, is_inside);
      for (std::size_t sum = 0; sum < Count; ++sum)
        terms[sum][i - first] = choose(is_inside, values[sum]);
    });
    for (std::size_t sum = 0; sum < Count; ++sum) add(sum, terms[sum], count);
  }
}

/// A plain sum, with one part for each lane of a vector until its total is wanted.
class LaneSum {
public:
  /// The terms must be padded with zeros to a whole number of vectors.
  void add(const double* terms, int count) {
    Vector parts = parts_;
    for (int first = 0; first < count; first += lanes) {
      Vector next;
      std::memcpy(&next, terms + first, sizeof(next));
      parts += next;
    }
    parts_ = parts;
  }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (int lane = 0; lane < lanes; ++lane) sum += parts_[lane];
    return sum;
  }

private:
  static constexpr int lanes = 8;
  using Vector [[gnu::vector_size(lanes * sizeof(double))]] = double;

  Vector parts_{};
};

}  // namespace miniapp::solve
