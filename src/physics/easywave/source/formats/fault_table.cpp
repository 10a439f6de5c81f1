#include "easywave/source/formats/fault_table.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <miniapp/text.hpp>

#include "easywave/lines.hpp"
#include "easywave/source/formats/subfault.hpp"

namespace miniapp::easywave {
namespace {

using Units = std::map<std::string_view, double>;

/// Returns the units that a column may have, with their sizes in the one that Subfault uses.
const Units* units_of(std::string_view column) {
  static const Units kilometres{{"km", 1}, {"m", 1e-3}};
  static const Units degrees{{"deg", 1}, {"degree", 1}, {"degrees", 1}, {"°", 1}};
  static const Units seconds{{"s", 1}, {"sec", 1}, {"min", 60}};
  static const std::map<std::string_view, Units> units{
      {"lon", {{"deg", 1}, {"degrees", 1}, {"°", 1}, {"e", 1}, {"°e", 1}, {"dege", 1}}},
      {"lat", {{"deg", 1}, {"degrees", 1}, {"°", 1}, {"n", 1}, {"°n", 1}, {"degn", 1}}},
      {"depth", kilometres},
      {"length", kilometres},
      {"width", kilometres},
      {"strike", degrees},
      {"dip", degrees},
      {"rake", degrees},
      {"start", seconds},
      {"rise", seconds},
      {"slip", {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}}},
      {"rigidity", {{"pa", 1}, {"gpa", 1e9}, {"n/m^2", 1}, {"dyne/cm^2", 0.1}, {"dyne/cm2", 0.1}}}};
  return units.contains(column) ? &units.at(column) : nullptr;
}

/// A heading such as "Depth (km)", "depth_km" or "Rise time [s]".
struct Heading {
  explicit Heading(std::string_view text) {
    static const std::map<std::string, std::string> synonyms{{"longitude", "lon"},
                                                             {"long", "lon"},
                                                             {"latitude", "lat"},
                                                             {"mu", "rigidity"},
                                                             {"magnitude", "mw"},
                                                             {"rupturetime", "start"},
                                                             {"ruptureinitialtime", "start"},
                                                             {"starttime", "start"},
                                                             {"trup", "start"},
                                                             {"risetime", "rise"},
                                                             {"trise", "rise"},
                                                             {"id", "name"},
                                                             {"filename/url", "url"}};
    const auto canonical = [](std::string word) {
      std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
      return synonyms.contains(word) ? synonyms.at(word) : word;
    };
    const std::string lower = lower_case(text);
    std::size_t end = lower.find_first_of("([");
    if (end == std::string::npos) {
      const std::size_t last = lower.find_last_of("_ ");
      const Units* units =
          last == std::string::npos ? nullptr : units_of(canonical(lower.substr(0, last)));
      if (units != nullptr && units->contains(std::string_view(lower).substr(last + 1))) end = last;
    }
    name = canonical(lower.substr(0, end));
    if (end != std::string::npos) unit = trimmed(std::string_view(lower).substr(end), "()[]_ ");
  }

  std::string name;
  std::string unit;
};

/// Returns the headings and their delimiter, or no headings for any other line. They may stand in a
/// comment.
std::pair<std::vector<std::string>, char> headings_in(std::string_view typed) {
  const std::string line(trimmed(plain_punctuation(typed), "#% "));
  if (lower_case(line).find("strike") == std::string::npos) return {};
  for (const char delimiter : {',', ';', '\t', ' '}) {
    std::vector<std::string> cells;
    for (const std::string& cell : cells_of(line, delimiter)) {
      const bool is_unit = delimiter == ' ' && !cells.empty() && (cell[0] == '(' || cell[0] == '[');
      (is_unit ? cells.back() : cells.emplace_back()) += cell;
    }
    const auto has = [&](std::string_view name) {
      return std::ranges::any_of(
          cells, [&](const std::string& cell) { return Heading(cell).name == name; });
    };
    if (has("strike") && has("dip") && std::ranges::none_of(cells, looks_like_number))
      return {cells, delimiter};
  }
  return {};
}

}  // namespace

bool FaultTable::is_one(std::string_view text) {
  return std::ranges::any_of(
      split_lines(text), [](std::string_view line) { return !headings_in(line).first.empty(); });
}

FaultTable::FaultTable(std::string_view text, const std::string& name) {
  std::vector<std::string> headings;
  for (Origin origin{name, 1}; !text.empty(); ++origin.line) {
    const std::string_view typed = take_first_line(text);
    if (headings.empty()) {
      std::tie(headings, delimiter_) = headings_in(typed);
      if (!headings.empty()) read_headings(headings, origin);
      continue;
    }
    const std::string line(trimmed(plain_punctuation(typed), " \f\x1A"));
    std::vector<std::string> cells = cells_of(line, delimiter_);
    if (cells.empty() || cells == headings || line[0] == '#' || line[0] == '%') continue;
    // Only between blanks would a missing value shift the others into the wrong columns.
    if (delimiter_ != ' ' && cells.size() < headings.size()) cells.resize(headings.size());
    rows_.push_back({std::move(cells), origin});
    const std::size_t row = rows_.size() - 1;
    if (!name_of(row).empty()) rows_by_name_.emplace(lower_case(name_of(row)), row);
  }
  if (rows_.empty()) throw InputError({name}, "holds no fault");
}

void FaultTable::read_headings(const std::vector<std::string>& headings, const Origin& origin) {
  for (const std::string& text : headings) {
    const Heading heading(text);
    const Units* units = units_of(heading.name);
    if (units != nullptr && find(heading.name)) {
      throw InputError(origin, fmt::format("two columns give '{}'", heading.name));
    }
    const bool has_unit = units != nullptr && !heading.unit.empty();
    if (has_unit && !units->contains(heading.unit)) {
      throw InputError(origin, fmt::format("the column '{:.60}' has an unknown unit; use {}", text,
                                           units->begin()->first));
    }
    columns_.push_back({heading.name, has_unit ? units->at(heading.unit) : 1});
  }
  for (const char* column : {"lon", "lat", "depth", "rake"}) {
    if (find(column)) continue;
    throw InputError(origin,
                     fmt::format("a table of rectangular faults needs a column '{}'", column));
  }
  if (find("mw") || (find("slip") && find("length") && find("width"))) return;
  throw InputError(
      origin, "a table of faults needs the columns 'slip', 'length' and 'width', or a column 'mw'");
}

std::optional<std::size_t> FaultTable::find(std::string_view column) const {
  const auto found = std::ranges::find(columns_, column, &Column::name);
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

std::string_view FaultTable::cell(std::size_t row, std::string_view column) const {
  const std::optional<std::size_t> found = find(column);
  const std::vector<std::string>& cells = rows_[row].cells;
  return found && *found < cells.size() ? std::string_view(cells[*found]) : std::string_view();
}

bool FaultTable::lists_unit_sources() const { return find("url") && find("name"); }

std::string FaultTable::name_of(std::size_t row) const {
  return std::string(cell(row, find("unitsrc") ? "unitsrc" : "name"));
}

std::vector<std::size_t> FaultTable::rows_named(const std::string& name) const {
  std::vector<std::size_t> rows;
  const auto [first, end] = rows_by_name_.equal_range(name);
  for (auto entry = first; entry != end; ++entry) rows.push_back(entry->second);
  return rows;
}

std::optional<double> FaultTable::number(std::size_t row, std::string_view column) const {
  if (const std::size_t count = rows_[row].cells.size(); count != columns_.size()) {
    throw InputError(rows_[row].origin, fmt::format("this line has {} value(s) under {} headings",
                                                    count, columns_.size()));
  }
  std::string text(cell(row, column));
  if (text.empty()) return std::nullopt;
  // Spreadsheets put semicolons between decimal commas.
  if (delimiter_ == ';') std::ranges::replace(text, ',', '.');
  return columns_[*find(column)].scale * require_real(text, column, rows_[row].origin);
}

Fault FaultTable::fault(std::size_t row, const std::string& refpos, bool adjust_top,
                        double factor) const {
  const Origin& origin = rows_[row].origin;
  const auto required = [&](std::string_view column) {
    if (const std::optional<double> value = number(row, column)) return *value;
    throw InputError(origin, fmt::format("this line has no value for '{}'", column));
  };
  // A line that is no fault at all, such as a total, is told by its longitude.
  const double lon = required("lon");
  const bool is_sift = find("unitsrc") || lists_unit_sources();
  std::string point = lower_case(cell(row, "refpos"));
  if (point.empty()) point = refpos.empty() && is_sift ? "sift" : refpos;
  if (point.empty()) {
    throw InputError(
        origin,
        "the table does not say which point of a fault it places; add --set source.refpos=c for "
        "the centre, mt for the middle of the top edge, or sift for NOAA's convention");
  }
  // With this rigidity, a unit source has NOAA's magnitude of 7.5.
  constexpr double sift_rigidity = 4e10;
  const std::optional<double> mw = number(row, "mw");
  const std::optional<double> rigidity = number(row, "rigidity");
  const auto side = [&](std::string_view column) {
    return mw && point != "sift" ? number(row, column).value_or(0) : required(column);
  };
  Subfault subfault{.lon = lon,
                    .lat = required("lat"),
                    .depth = required("depth"),
                    .refpos = point,
                    .strike = required("strike"),
                    .dip = required("dip"),
                    .rake = required("rake"),
                    .length = side("length"),
                    .width = side("width"),
                    .slip = mw ? number(row, "slip") : required("slip"),
                    .mw = mw,
                    .rigidity = is_sift && !rigidity ? sift_rigidity : rigidity,
                    .start = number(row, "start").value_or(0),
                    .rise = number(row, "rise").value_or(0),
                    .origin = origin};
  if (factor != 1) {
    subfault.slip = factor * required("slip");
    subfault.length = required("length");
    subfault.width = required("width");
    subfault.mw.reset();
  }
  return subfault.completed(depth_rounding, adjust_top);
}

}  // namespace miniapp::easywave
