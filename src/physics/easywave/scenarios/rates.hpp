#pragma once

// Reads the scenarios' annual rates, and makes their sums exact.

#include <optional>
#include <string>
#include <vector>

#include <miniapp/ensemble.hpp>

namespace miniapp::easywave {

/// Refuses a rate that is missing or negative.
double checked_rate(std::optional<double> rate, const Origin& origin);

/// Returns each scenario's rate from a file of names and rates. A file's name may lack its ending.
/// Collective.
std::vector<double> read_rates(const std::string& file, const std::vector<Member>& scenarios,
                               const Communicator& comm);

/// Rounds a rate to a multiple of 2⁻⁴⁶, which is 1.4·10⁻¹⁴. Sums of such rates below 2⁷ are exact
/// in double precision, and so do not depend on how the scenarios are shared out.
double summable(double rate);
void require_summable(const std::vector<double>& rates, const Origin& origin);

}  // namespace miniapp::easywave
