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

struct Entry {
  std::string name;
  std::string rate;
};

/// The places of the name and the rate in a table with headings.
struct Columns {
  char delimiter;
  std::size_t name;
  std::size_t rate;
  std::size_t count;
};

std::optional<Columns> columns_in(const Line& line) {
  for (const char delimiter : {',', ';', '\t'}) {
    const std::vector<std::string> cells = cells_of(lower_case(line.text), delimiter);
    const auto name = std::ranges::find(cells, "name");
    const auto rate = std::ranges::find(cells, "rate");
    if (name == cells.end() || rate == cells.end()) continue;
    return Columns{delimiter, static_cast<std::size_t>(name - cells.begin()),
                   static_cast<std::size_t>(rate - cells.begin()), cells.size()};
  }
  return std::nullopt;
}

Entry entry_under(const Columns& columns, const Line& line) {
  // Blanks around the line may be the tabs of empty cells.
  const std::vector<std::string> cells = cells_of(plain_punctuation(line.typed), columns.delimiter);
  if (cells.size() <= std::max(columns.name, columns.rate)) {
    throw InputError(line.origin, "expected a name and an annual rate");
  }
  // A decimal comma between commas would turn 0,02 into a rate of 0.
  if (cells.size() > columns.count) {
    throw InputError(line.origin, fmt::format("this line has {} values under {} headings",
                                              cells.size(), columns.count));
  }
  return {cells[columns.name], cells[columns.rate]};
}

/// The rate is the last word of a line, so that a name may hold blanks and commas.
Entry entry_in(const Line& line) {
  constexpr std::string_view separators = " \t,;\"";
  const std::string_view content = trimmed(line.text, separators);
  // Spreadsheets put semicolons between decimal commas.
  const bool has_decimal_commas = content.find(';') != std::string::npos;
  const std::size_t end = content.find_last_of(has_decimal_commas ? ";" : separators);
  if (end == std::string::npos) throw InputError(line.origin, "expected a name and an annual rate");
  return {std::string(trimmed(content.substr(0, end), separators)),
          std::string(trimmed(content.substr(end), separators))};
}

std::map<std::string, double> rates_by_name(std::string_view text, const std::string& file) {
  std::vector<Line> lines = lines_with_content(text, file);
  if (lines.empty()) return {};
  std::optional<Columns> columns;
  const auto headings =
      std::ranges::find_if(lines, [](const Line& line) { return columns_in(line).has_value(); });
  if (headings != lines.end()) {
    columns = columns_in(*headings);
    lines.erase(lines.begin(), headings + 1);
  } else if (!looks_like_number(entry_in(lines.front()).rate)) {
    if (lower_case(lines.front().text).find("period") != std::string::npos) {
      throw InputError(lines.front().origin, "give events a year, not return periods");
    }
    lines.erase(lines.begin());
  }
  std::map<std::string, double> rates;
  for (const Line& line : lines) {
    Entry entry = columns ? entry_under(*columns, line) : entry_in(line);
    std::ranges::replace(entry.rate, ',', '.');
    const double rate = require_real(entry.rate, "the rate", line.origin);
    if (rates.emplace(entry.name, checked_rate(rate, line.origin)).second) continue;
    throw InputError(line.origin, fmt::format("'{:.60}' has a rate already", entry.name));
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
