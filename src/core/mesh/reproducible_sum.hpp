#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace miniapp {

/// A sum whose bits do not depend on the order or the grouping of its terms.
///
/// The binary exponents are divided into fixed bins. Each term is cut at the bin edges, and its
/// slices are added as integers, which is exact. Only the three bins from the largest term down
/// are kept: at least 58 bits. It holds 2³⁵ terms, each below 2⁹⁷⁸; a larger term gives NaN.
class ReproducibleSum {
public:
  constexpr ReproducibleSum& operator+=(double term) {
    raise_to(bin_of(term));
    high_ += take_slice(term, extractor(top_));
    middle_ += take_slice(term, extractor(top_ - 1));
    low_ += take_slice(term, extractor(top_ - 2));
    return *this;
  }

  constexpr ReproducibleSum& operator+=(ReproducibleSum other) {
    raise_to(other.top_);
    other.raise_to(top_);
    high_ += other.high_;
    middle_ += other.middle_;
    low_ += other.low_;
    return *this;
  }

  /// This equals adding the terms one by one, but its loops vectorise.
  template <class Real>
  void add(const Real* terms, int count) {
    std::int64_t largest = 0;
    for (int i = 0; i < count; ++i) largest = std::max(largest, magnitude_bits(terms[i]));
    raise_to(bin_of(std::bit_cast<double>(largest)));
    ReproducibleSum part;
    part.top_ = top_;
    for (int i = 0; i < count; ++i) {
      double term = terms[i];
      part.high_ += take_slice(term, extractor(part.top_));
      part.middle_ += take_slice(term, extractor(part.top_ - 1));
      part.low_ += take_slice(term, extractor(part.top_ - 2));
    }
    *this += part;
  }

  constexpr explicit operator double() const {
    if (top_ > last_finite_bin) return std::numeric_limits<double>::quiet_NaN();
    return (value_of(low_, top_ - 2) + value_of(middle_, top_ - 1)) + value_of(high_, top_);
  }

private:
  static constexpr int bin_bits = 29;
  static constexpr int mantissa_bits = 52;
  static constexpr int last_finite_bin = 68;

  static constexpr std::int64_t magnitude_bits(double term) {
    return std::bit_cast<std::int64_t>(term) & std::numeric_limits<std::int64_t>::max();
  }
  static constexpr int bin_of(double term) {
    return static_cast<int>(magnitude_bits(term) >> mantissa_bits) / bin_bits;
  }
  static constexpr std::uint64_t unit_bits(int bin) {
    return static_cast<std::uint64_t>(bin * bin_bits + 1) << mantissa_bits;
  }
  /// 1.5 · 2⁵² units of the bin: adding it rounds a term to whole units.
  static constexpr double extractor(int bin) {
    constexpr std::uint64_t factor = std::uint64_t{2 * mantissa_bits + 1} << (mantissa_bits - 1);
    return std::bit_cast<double>(unit_bits(bin) + factor);
  }
  static constexpr std::uint64_t take_slice(double& term, double extractor) {
    const double rounded = term + extractor;
    term -= rounded - extractor;
    return std::bit_cast<std::uint64_t>(rounded) - std::bit_cast<std::uint64_t>(extractor);
  }
  static constexpr double value_of(std::uint64_t units, int bin) {
    return static_cast<double>(static_cast<std::int64_t>(units)) *
           std::bit_cast<double>(unit_bits(bin));
  }

  constexpr void raise_to(int bin) {
    for (; top_ < bin; ++top_) {
      low_ = middle_;
      middle_ = high_;
      high_ = 0;
    }
  }

  // The bins are unsigned, so that negative slices may wrap.
  std::uint64_t high_ = 0;
  std::uint64_t middle_ = 0;
  std::uint64_t low_ = 0;
  int top_ = 2;
};

using ExactSum = ReproducibleSum;

}  // namespace miniapp
