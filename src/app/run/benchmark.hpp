#pragma once

// A case that names itself a benchmark gets a figure of merit, if its answer is right.

#include <optional>
#include <string>

#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/io/summary.hpp"

namespace miniapp::app {

Schema benchmark_keys();

/// Sets the values that the case expects once it is `factor` times as large.
void enlarge_expectations(const Parameters& parameters, Index factor, Setting& keys);

/// Says which of the case's expectations the results do not meet; it is empty if they meet all.
std::string unmet_expectation(const Parameters& parameters, const Results& results);

/// Nothing unless the run is a benchmark, and has made all its steps and passed its checks.
std::optional<io::FigureOfMerit> figure_of_merit(const Parameters& parameters,
                                                 const io::Summary& summary);

}  // namespace miniapp::app
