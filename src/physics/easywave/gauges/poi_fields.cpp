#include "easywave/gauges/poi_fields.hpp"

#include <algorithm>
#include <utility>

#include "easywave/lines.hpp"

namespace miniapp::easywave {
namespace {

void drop_empty_end(Fields& fields) {
  while (fields.size() > 1 && fields.back().empty()) fields.pop_back();
}

/// Splits at a delimiter or, for ' ', at blanks. Quotes protect what they enclose. A comment starts
/// at a ; that is no delimiter or, after the name, at a # that follows a blank.
Fields split_fields(std::string_view line, char delimiter) {
  Fields fields(1);
  bool is_quoted = false;
  char previous = ' ';
  for (const char c : line) {
    const bool is_blank = c == ' ' || c == '\t';
    if (c == '"') {
      is_quoted = !is_quoted;
      if (is_quoted && previous == '"') fields.back() += c;
    } else if (!is_quoted && (delimiter == ' ' ? is_blank : c == delimiter)) {
      // A run of blanks separates once.
      if (!is_blank || !fields.back().empty()) fields.emplace_back();
    } else if (!is_quoted && (c == ';' || (c == '#' && previous == ' ' && fields.size() > 1))) {
      break;
    } else {
      fields.back() += c;
    }
    previous = is_blank ? ' ' : c;
  }
  for (std::string& field : fields) {
    if (delimiter == ' ' && field.ends_with(',')) field.pop_back();
    field = std::string(trimmed(field));
    // Spreadsheets put semicolons between decimal commas, and a coordinate has no thousands.
    const bool is_name = &field == &fields.front();
    if (delimiter == ';' && !is_name && looks_like_number(field))
      std::ranges::replace(field, ',', '.');
  }
  drop_empty_end(fields);
  return fields;
}

/// Detects a name such as "Buoy 200.5", which results when a line mixes its separators.
bool has_swallowed_longitude(std::string_view name) {
  const std::vector<std::string_view> words = split_words(name, " \t,");
  return words.size() > 1 && std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
           return word.find('.') != std::string_view::npos && parse_real(word);
         });
}

/// Finds the column whose label starts with one of `names`. Returns the number of columns if there
/// is none.
std::size_t column_of(const Fields& labels, std::initializer_list<std::string_view> names) {
  const auto matches = [&](std::string_view label) {
    return std::ranges::find(names, label.substr(0, label.find_first_of(" _.(["))) != names.end();
  };
  return std::ranges::find_if(labels, matches) - labels.begin();
}

std::size_t first_other(const std::vector<std::size_t>& taken) {
  std::size_t column = 0;
  while (std::ranges::find(taken, column) != taken.end()) ++column;
  return column;
}

}  // namespace

bool has_position(const Fields& fields) {
  return fields.size() >= 3 && parse_real(fields[1]) && parse_real(fields[2]);
}

Fields fields_of(std::string_view line) {
  Fields by_blanks = split_fields(line, ' ');
  const auto has_clean_name = [&](const Fields& fields) {
    return line.starts_with('"') || !has_swallowed_longitude(fields[0]);
  };
  if (!has_clean_name(by_blanks)) by_blanks.resize(1);
  if (has_position(by_blanks) && std::abs(*parse_real(by_blanks[2])) <= 90 &&
      (by_blanks.size() == 3 || parse_integer(by_blanks[3]))) {
    return by_blanks;
  }
  for (const char delimiter : {';', '\t', ','}) {
    Fields fields = split_fields(line, delimiter);
    if (fields.size() < 2 || !has_clean_name(fields)) continue;
    const bool has_number = looks_like_number(fields[1]) && split_words(fields[1]).size() == 1;
    // Two fields of "Buoy 200 19,5" are not a name and an index.
    if (has_number && (fields.size() > 2 || by_blanks.size() < 3)) return fields;
  }
  return by_blanks;
}

std::optional<ColumnOrder> ColumnOrder::under(std::string_view heading,
                                              std::string_view next_line) {
  for (const char delimiter : {';', ',', '\t', ' '}) {
    Fields labels = split_fields(lower_case(heading), delimiter);
    std::erase_if(labels, [](const std::string& label) { return label.starts_with('('); });
    const std::size_t lon = column_of(labels, {"lon", "long", "lng", "longitude"});
    const std::size_t lat = column_of(labels, {"lat", "latitude"});
    const std::size_t given = split_fields(next_line, delimiter).size();
    if (labels.size() < 3 || labels.size() > given + 1 ||
        std::max(lon, lat) >= std::min(given, labels.size()))
      continue;
    std::size_t name = column_of(labels, {"name"});
    if (name == labels.size()) name = first_other({lon, lat});
    if (name == 0 && lon == 1 && lat == 2) break;
    std::vector<std::size_t> columns{name, lon, lat};
    while (columns.size() < labels.size()) columns.push_back(first_other(columns));
    return ColumnOrder{delimiter, std::move(columns)};
  }
  return std::nullopt;
}

Fields ColumnOrder::in_usual_order(std::string_view line) const {
  const Fields given = split_fields(line, delimiter);
  Fields fields;
  for (const std::size_t column : columns)
    fields.push_back(column < given.size() ? given[column] : "");
  drop_empty_end(fields);
  return fields;
}

}  // namespace miniapp::easywave
