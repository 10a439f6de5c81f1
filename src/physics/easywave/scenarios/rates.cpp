#include "easywave/scenarios/rates.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>

#include "easywave/lines.hpp"

namespace miniapp::easywave {
namespace {

constexpr int fraction_bits = 46;
constexpr double greatest_total = 100;

/// The rate is the last word of a line, so that a name may hold blanks and commas.
std::map<std::string, double> rates_by_name(std::string_view text, const std::string& file) {
  std::map<std::string, double> rates;
  constexpr std::string_view separators = " \t,;\"";
  const std::vector<Line> lines = lines_with_content(text, file);
  for (const Line& line : lines) {
    const std::string_view content = trimmed(line.text, separators);
    // Spreadsheets put semicolons between decimal commas.
    const bool has_decimal_commas = content.find(';') != std::string::npos;
    const std::size_t end = content.find_last_of(has_decimal_commas ? ";" : separators);
    if (end == std::string::npos)
      throw InputError(line.origin, "expected a name and an annual rate");
    std::string word(trimmed(content.substr(end), separators));
    if (&line == &lines.front() && !looks_like_number(word)) continue;
    std::ranges::replace(word, ',', '.');
    const double rate = checked_rate(require_real(word, "the rate", line.origin), line.origin);
    const std::string name(trimmed(content.substr(0, end), separators));
    if (rates.emplace(name, rate).second) continue;
    throw InputError(line.origin, fmt::format("'{:.60}' has a rate already", name));
  }
  return rates;
}

}  // namespace

double checked_rate(std::optional<double> rate, const Origin& origin) {
  if (!rate) throw InputError(origin, "this line has no rate");
  if (*rate < 0) throw InputError(origin, "an annual rate cannot be negative");
  return *rate;
}

std::vector<double> read_rates(const std::string& file, const std::vector<Member>& scenarios,
                               const Communicator& comm) {
  const auto by_name = rates_by_name(read_text(comm, file, list_file_limit), file);
  std::vector<double> rates;
  for (const Member& scenario : scenarios) {
    auto found = by_name.find(scenario.name);
    if (found == by_name.end()) {
      found = by_name.find(std::filesystem::path(scenario.name).replace_extension());
    }
    if (found == by_name.end()) {
      throw InputError({file}, fmt::format("has no rate for the scenario '{}'", scenario.name));
    }
    rates.push_back(found->second);
  }
  return rates;
}

double summable(double rate) {
  return std::ldexp(std::round(std::ldexp(rate, fraction_bits)), -fraction_bits);
}

void require_summable(const std::vector<double>& rates, const Origin& origin) {
  const double total = std::reduce(rates.begin(), rates.end());
  if (total <= greatest_total) return;
  throw InputError(origin, fmt::format("the rates add up to {:g} tsunamis a year, and the limit is "
                                       "{:g}; give events a year, not return periods",
                                       total, greatest_total));
}

}  // namespace miniapp::easywave
