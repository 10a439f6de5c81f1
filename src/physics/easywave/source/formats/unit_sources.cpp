#include "easywave/source/formats/unit_sources.hpp"

#include <string>

#include <miniapp/text.hpp>

namespace miniapp::easywave {
namespace {

constexpr std::string_view digits = "0123456789";

/// Returns the names in NOAA's list that a range, or the short form ki24b, stands for. Any other
/// word stands for itself.
std::vector<std::string> expanded(const std::string& word) {
  const std::size_t start = word.find_first_of(digits);
  if (start == std::string::npos || start < 2) return {word};
  const std::size_t end = word.find_last_of(digits) + 1;
  const bool is_short = start == 2;
  if (!is_short && (word.substr(2, 2) != "sz" || end < word.size())) return {word};
  const std::string rows = is_short ? word.substr(end) : word.substr(4, start - 4);
  const std::string_view numbers = std::string_view(word).substr(start, end - start);
  const std::size_t dash = numbers.find('-');
  const std::optional<Index> first = parse_integer(numbers.substr(0, dash));
  const std::optional<Index> last =
      dash == std::string_view::npos ? first : parse_integer(numbers.substr(dash + 1));
  constexpr Index highest_number = 9999;
  if (rows.empty() || !first || !last || *last < *first || *last > highest_number) return {word};
  std::vector<std::string> names;
  for (Index number = *first; number <= *last; ++number) {
    for (const char row : rows)
      names.push_back(fmt::format("{}sz{}{}", word.substr(0, 2), row, number));
  }
  return names;
}

[[noreturn]] void refuse_unknown(const FaultTable& table, const std::string& name,
                                 const Origin& origin) {
  std::vector<std::string> names;
  names.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) names.push_back(table.name_of(row));
  const std::string start = name.substr(0, 60);
  throw InputError(origin, fmt::format("the table has no unit source '{}'; the nearest is '{}', "
                                       "and a sum is written as 2*acsza1 + 3*acszb1",
                                       start, nearest(start, names)));
}

}  // namespace

std::vector<UnitSource> select_units(const FaultTable& table, std::string_view sum,
                                     const Origin& origin) {
  if (!table.has_names())
    throw InputError(origin, "unit sources need a table with a column 'name'");
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<UnitSource> units;
  const std::string plain = lower_case(plain_punctuation(sum));
  for (const std::string_view term : split_words(plain, "+")) {
    const std::size_t star = term.find('*');
    const bool has_factor = star != std::string_view::npos;
    const double factor = has_factor ? require_real(trimmed(term.substr(0, star), blanks),
                                                    "the slip before *", origin)
                                     : 1;
    const std::string word(trimmed(has_factor ? term.substr(star + 1) : term, blanks));
    const bool is_a_name = !table.rows_named(word).empty();
    for (const std::string& name : is_a_name ? std::vector{word} : expanded(word)) {
      // Rows that share a name are the parts of one source.
      const std::vector<std::size_t> rows = table.rows_named(name);
      if (rows.empty()) refuse_unknown(table, name, origin);
      for (const std::size_t row : rows) units.push_back({row, factor});
    }
  }
  if (units.empty()) throw InputError(origin, "no unit source is named");
  return units;
}

}  // namespace miniapp::easywave
