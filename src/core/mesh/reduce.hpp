#pragma once

// Global reductions over the owned cells of a decomposition. They are collective, and wait for
// the device. In 3-D a body takes (i, j, k), and in 2-D it may.

#include <array>
#include <cmath>
#include <limits>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/mesh/reproducible_sum.hpp"

namespace miniapp {

template <std::size_t Count>
using Terms = std::array<double, Count>;

namespace detail {

/// Gives each worker a share of the cells: on a GPU a column of a band of rows, on a CPU a row.
template <int D>
class CellShares {
public:
  explicit CellShares(const BoxOf<D>& local)
      : width_(static_cast<int>(local.width())),
        height_(static_cast<int>(local.height())),
        depth_(static_cast<int>(local.depth())),
        bands_(Box3{0, 1, 0, ceil_divide(height_, band), 0, 1}) {}

  [[nodiscard]] int width() const { return width_; }
  /// On a CPU, a band is a single row.
  [[nodiscard]] const Rows<D>& bands() const { return bands_; }
  [[nodiscard]] IndexRange range() const {
    return {run_stream(), 0, Index{on_gpu ? width_ : 1} * bands_.height * depth_};
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index share, const Visit& visit) const {
    const auto number = static_cast<std::uint32_t>(on_gpu ? share / width_ : share);
    const int first = bands_.j(number) * band;
    const int k = bands_.k(number);
    if constexpr (on_gpu) {
      const auto i = static_cast<int>(share % width_);
      if (first + band > height_) {
        for (int j = first; j < height_; ++j) visit(i, j, k);
        return;
      }
      // Unrolled, the loads of several rows are on their way at once.
      MINIAPP_UNROLL_BY_4
      for (int row = 0; row < band; ++row) visit(i, first + row, k);
    } else {
      for (int i = 0; i < width_; ++i) visit(i, first, k);
    }
  }

private:
  static constexpr int band = on_gpu ? 8 : 1;
  int width_;
  int height_;
  int depth_;
  Rows<D> bands_;
};

/// Sums side by side, as Kokkos can reduce them.
template <class Accumulator, std::size_t Count>
struct Totals {
  KOKKOS_FUNCTION Totals& operator+=(const Totals& other) {
    for (std::size_t k = 0; k < Count; ++k) sums[k] += other.sums[k];
    return *this;
  }

  std::array<Accumulator, Count> sums{};
};

inline void add_terms(ReproducibleSum& total, const double* terms, int count) {
  total.add(terms, count);
}

inline void add_terms(double& total, const double* terms, int count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int k = 0; k < count; ++k) sum += terms[k];
  total += sum;
}

template <class Accumulator, std::size_t Count, class Body, int D>
struct SumShares {
  KOKKOS_FUNCTION void operator()(Index share, Totals<Accumulator, Count>& totals) const {
    Totals<Accumulator, Count> part;
#ifdef MINIAPP_GPU
    shares.visit(share, [&](int i, int j, int k) {
      const Terms<Count> terms = call_at<D>(body, i, j, k);
      for (std::size_t sum = 0; sum < Count; ++sum) part.sums[sum] += terms[sum];
    });
#else
    for (int first = 0; first < shares.width(); first += run_length) {
      add_run(first, std::min(run_length, shares.width() - first),
              static_cast<std::uint32_t>(share), part);
    }
#endif
    totals += part;
  }

  /// The terms are stored before they are added, so that both loops vectorise.
  [[gnu::flatten]] void add_run(int first, int count, std::uint32_t row,
                                Totals<Accumulator, Count>& part) const {
    const int j = shares.bands().j(row);
    const int plane = shares.bands().k(row);
    double terms[Count][run_length];
    const auto store = [&](int place) {
      const Terms<Count> values = call_at<D>(body, first + place, j, plane);
      for (std::size_t k = 0; k < Count; ++k) terms[k][place] = values[k];
    };
#pragma omp simd
    for (int place = 0; place < count; ++place) store(place);
    for (std::size_t k = 0; k < Count; ++k) add_terms(part.sums[k], terms[k], count);
  }

  static constexpr int run_length = 512;

  CellShares<D> shares;
  Body body;
};

template <class Body, int D>
struct MaxShares {
  KOKKOS_FUNCTION void operator()(Index share, double& largest) const {
    shares.visit(share, [&](int i, int j, int k) {
      largest = std::max<double>(largest, call_at<D>(body, i, j, k));
    });
  }

  CellShares<D> shares;
  Body body;
};

/// A maximum that keeps NaN. Kokkos joins the values of a type of one's own with +=.
struct MaxOrNan {
  KOKKOS_FUNCTION MaxOrNan& operator+=(const MaxOrNan& other) {
    if (other.value > value || math::isnan(other.value)) value = other.value;
    return *this;
  }

  double value = std::numeric_limits<double>::lowest();
};

template <class Body, int D>
struct MaxOrNanShares {
  KOKKOS_FUNCTION void operator()(Index share, MaxOrNan& largest) const {
    shares.visit(share, [&](int i, int j, int k) {
      largest += MaxOrNan{static_cast<double>(call_at<D>(body, i, j, k))};
    });
  }

  CellShares<D> shares;
  Body body;
};

/// With a view of device memory as the result, this does not wait for the device.
template <class Accumulator, std::size_t Count, class Body, class Result, int D>
void sum_own_cells(const char* name, const DecompositionOf<D>& decomposition, const Body& body,
                   Result&& result) {
  const CellShares<D> shares(decomposition.local());
  Kokkos::parallel_reduce(name, without_waiting(shares.range()),
                          SumShares<Accumulator, Count, Body, D>{shares, body},
                          std::forward<Result>(result));
}

template <class Accumulator, std::size_t Count, class Body, int D>
Terms<Count> sum_with(const char* name, const DecompositionOf<D>& decomposition, const Body& body) {
  Totals<Accumulator, Count> totals;
  sum_own_cells<Accumulator, Count>(name, decomposition, body, totals);
  decomposition.comm.sum(std::span<Accumulator>(totals.sums));
  Terms<Count> values{};
  for (std::size_t k = 0; k < Count; ++k) values[k] = static_cast<double>(totals.sums[k]);
  return values;
}

}  // namespace detail

/// Adds up the Terms<Count> that body(i, j) returns. With `parallel.reproducible` the bits are
/// the same on any number of ranks and threads.
template <std::size_t Count, class Body, int D = 2>
Terms<Count> sum_over_cells(const char* name, const DecompositionOf<D>& decomposition,
                            const Body& body) {
  return decomposition.options.reproducible
             ? detail::sum_with<ReproducibleSum, Count>(name, decomposition, body)
             : detail::sum_with<double, Count>(name, decomposition, body);
}

/// The largest value that body(i, j) returns. It passes over NaN, which may so mark cells to skip.
template <class Body, int D = 2>
double max_over_cells(const char* name, const DecompositionOf<D>& decomposition, const Body& body) {
  const detail::CellShares<D> shares(decomposition.local());
  double largest = std::numeric_limits<double>::lowest();
  Kokkos::parallel_reduce(name, shares.range(), detail::MaxShares<Body, D>{shares, body},
                          Kokkos::Max<double>(largest));
  return decomposition.comm.max(largest);
}

/// The largest value that body(i, j) returns, or NaN if any is NaN. Use it to detect divergence.
template <class Body, int D = 2>
double max_or_nan_over_cells(const char* name, const DecompositionOf<D>& decomposition,
                             const Body& body) {
  const detail::CellShares<D> shares(decomposition.local());
  detail::MaxOrNan largest;
  Kokkos::parallel_reduce(name, shares.range(), detail::MaxOrNanShares<Body, D>{shares, body},
                          largest);
  // MPI leaves the maximum of NaN undefined, so NaN travels as a flag.
  const bool is_nan = std::isnan(largest.value);
  std::array<double, 2> shared{is_nan ? 1.0 : 0.0, is_nan ? 0.0 : largest.value};
  decomposition.comm.max(shared);
  return shared[0] > 0 ? std::numeric_limits<double>::quiet_NaN() : shared[1];
}

}  // namespace miniapp
