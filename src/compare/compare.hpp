#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace miniapp::compare {

/// One line for each fault that was found.
using Findings = std::vector<std::string>;

Findings differing_datasets(const std::filesystem::path& first,
                            const std::filesystem::path& second);
/// Such datasets would agree with each other whatever went wrong.
Findings datasets_of_only_nan(const std::filesystem::path& file);
/// Compares `results` in two summaries, apart from timings and those that are named.
Findings differing_results(const std::filesystem::path& first, const std::filesystem::path& second,
                           const std::vector<std::string>& left_out);

}  // namespace miniapp::compare
