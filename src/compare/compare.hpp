#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

namespace miniapp::compare {

/// One line for each fault that was found.
using Findings = std::vector<std::string>;

/// Two numbers agree if |a − b| ≤ absolute + relative × max(|a|, |b|), or if both are NaN.
struct Tolerance {
  [[nodiscard]] bool admits(double a, double b) const {
    if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
    return std::abs(a - b) <= absolute + relative * std::max(std::abs(a), std::abs(b));
  }

  double absolute = 0;
  double relative = 0;
};

Findings differing_datasets(const std::filesystem::path& first, const std::filesystem::path& second,
                            const std::vector<std::string>& left_out, const Tolerance& tolerance);
/// Such datasets would agree with each other whatever went wrong.
Findings datasets_of_only_nan(const std::filesystem::path& file);
/// Compares `results` in two summaries, apart from timings and those that are named.
Findings differing_results(const std::filesystem::path& first, const std::filesystem::path& second,
                           const std::vector<std::string>& left_out, const Tolerance& tolerance);

}  // namespace miniapp::compare
