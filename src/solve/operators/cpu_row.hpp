#pragma once

// Vectorised loops along a row. They run on into the row's padding, to a whole number of vectors,
// since a scalar remainder would take as long as the rest of a short row. A body is told whether
// its cell is inside the row. If it is not, the body may store only what the cell holds already.

#include <algorithm>
#include <array>
#include <numeric>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"

namespace miniapp::solve {

/// The floats in the widest vector. A field has at least so much padding.
inline constexpr int vector_cells = 16;
/// A longer row is summed in several runs.
inline constexpr int longest_run = 512;

/// Calls body(i, is_inside) for first ≤ i < end. No call may read what another writes. An index as
/// wide as the values makes the masks cheapest.
template <class I, class Body>
void along_row(I first, I end, const Body& body) {
  const I count = (end - first + vector_cells - 1) & -vector_cells;
  // Under `omp simd`, GCC would keep a stencil's small objects in memory, one for each lane.
#ifdef __clang__
#pragma omp simd
#else
#pragma GCC ivdep
#endif
  for (I place = 0; place < count; ++place) body(first + place, first + place < end);
}

/// The same in two loops, of which only the one over the last vector needs masks. That doubles the
/// code, and does not pay in a short row.
template <class Body>
void along_split_row(Index first, Index end, const Body& body) {
  constexpr Index shortest = 64;
  const Index split = end - first < shortest ? first : end - (end - first) % vector_cells;
  along_row(first, split, [&](Index i, bool /*is_inside*/) { body(i, true); });
  along_row(split, end, body);
}

/// Calls add(sum, terms, count) for the Terms<Count> that the body gives. They are stored before
/// they are added, so that both loops vectorise.
template <std::size_t Count, class Body, class Add>
void add_along_row(int first, int end, const Body& body, const Add& add) {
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

/// A plain sum, with one part for each place in a run, so that no addition waits for another.
class ColumnSum {
public:
  /// The terms must be padded with zeros to a whole number of vectors.
  void add(const double* terms, int count) {
    along_row(0, count, [&](int i, bool /*is_inside*/) { parts_[i] += terms[i]; });
  }

  /// Adds term(i, is_inside) for 0 ≤ i < end.
  template <class Term>
  void add_row(Index end, const Term& term) {
    for (Index first = 0; first < end; first += longest_run) {
      along_split_row(first, std::min(first + longest_run, end), [&](Index i, bool is_inside) {
        parts_[i - first] += choose(is_inside, term(i, is_inside));
      });
    }
  }

  [[nodiscard]] double total() const { return std::reduce(parts_.begin(), parts_.end()); }

private:
  alignas(64) std::array<double, longest_run> parts_{};
};

}  // namespace miniapp::solve
