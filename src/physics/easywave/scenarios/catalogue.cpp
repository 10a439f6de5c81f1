#include "easywave/scenarios/catalogue.hpp"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>

#include <miniapp/text.hpp>

#include "easywave/scenarios/rates.hpp"
#include "easywave/source/formats/unit_sources.hpp"

namespace miniapp::easywave {
namespace {

namespace fs = std::filesystem;

/// Folders that exist are taken as they are spelt, even if their names have brackets.
std::string pattern_of(const fs::path& path) {
  fs::path existing;
  std::string pattern;
  std::error_code absent;
  for (const fs::path& part : path) {
    const bool is_literal = fs::exists(existing /= part, absent);
    if (!pattern.empty() && pattern.back() != '/') pattern += '/';
    for (const char letter : part.string()) {
      if (is_literal && std::string_view("*?[\\").find(letter) != std::string::npos)
        pattern += '\\';
      pattern += letter;
    }
  }
  return pattern;
}

/// A plain name stands for itself, so that a missing file is one failed scenario.
std::vector<std::string> files_matching(const Setting& given) {
  if (given.text.find_first_of("*?[") == std::string::npos) return {given.text};
  glob_t found{};
  glob(pattern_of(given.text).c_str(), GLOB_MARK, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(files, [](const std::string& file) { return file.ends_with('/'); });
  if (files.empty()) throw InputError(given.origin, fmt::format("no file matches {}", given.text));
  return files;
}

/// Each scenario is named by its file's path below the deepest folder that holds them all.
std::vector<Member> scenarios_of_files(const Parameters& parameters, const Communicator& comm) {
  std::string list;
  comm.on_root([&] {
    for (const Setting& given : parameters.tree().find("scenarios.sources")->children) {
      for (const std::string& file : files_matching(given)) list += file + '\0';
    }
  });
  comm.broadcast(list);
  std::vector<fs::path> files;
  for (const std::string_view file : split_words(list, {"\0", 1})) files.emplace_back(file);
  if (files.empty()) parameters.refuse("scenarios.sources", "names no file");
  fs::path top = files.front().lexically_normal().parent_path();
  const auto name_of = [&](const fs::path& file) {
    return file.lexically_normal().lexically_relative(top);
  };
  for (const fs::path& file : files) {
    while (*name_of(file).begin() == "..") top = top.parent_path();
  }
  std::vector<Member> scenarios;
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (!seen.insert(name_of(file)).second) {
      parameters.refuse("scenarios.sources", fmt::format("names {} twice", file.string()));
    }
    const Setting source = Setting::value(file, parameters.origin("scenarios.sources"));
    scenarios.push_back({name_of(file), {{"source.file", source}}});
  }
  return scenarios;
}

/// A scenario of a table, and the row that has its rate.
struct TableEntry {
  Member scenario;
  std::size_t row;
};

std::vector<TableEntry> entries_of_units(const FaultTable& table,
                                         const std::vector<UnitSource>& units,
                                         const Origin& origin) {
  std::vector<TableEntry> entries;
  std::set<std::string> seen;
  for (const auto& [row, factor] : units) {
    const std::string unit = table.name_of(row);
    const std::string name = factor == 1 ? unit : fmt::format("{}*{}", factor, unit);
    // Rows that share a name are the parts of one source.
    if (!seen.insert(name).second) continue;
    entries.push_back({{name, {{"source.units", Setting::value(name, origin)}}}, row});
  }
  return entries;
}

/// A row goes by its number, from 1, unless it has a name that no other row has.
std::vector<TableEntry> entries_of_rows(const FaultTable& table, const Origin& origin) {
  std::vector<TableEntry> entries;
  entries.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string number = std::to_string(row + 1);
    const std::string name = table.name_of(row);
    const bool is_named = !name.empty() && table.rows_named(lower_case(name)).size() == 1;
    entries.push_back(
        {{is_named ? name : "row" + number, {{"source.row", Setting::value(number, origin)}}},
         row});
  }
  return entries;
}

std::vector<TableEntry> entries_of(const FaultTable& table, const Parameters& parameters) {
  if (parameters.has("scenarios.units")) {
    const Origin& origin = parameters.origin("scenarios.units");
    return entries_of_units(table, select_units(table, parameters.text("scenarios.units"), origin),
                            origin);
  }
  const Origin& origin = parameters.origin("scenarios.table");
  if (!table.lists_unit_sources()) return entries_of_rows(table, origin);
  std::vector<UnitSource> all(table.rows());
  for (std::size_t row = 0; row < all.size(); ++row) all[row] = {row, 1};
  return entries_of_units(table, all, origin);
}

/// Returns the rates of a column `rate` or `annual_rate`. A row without a sound one fails.
std::vector<double> rates_in_table(const FaultTable& table, std::vector<TableEntry>& entries) {
  std::vector<double> rates(entries.size());
  const char* column = table.has_column("annualrate") ? "annualrate" : "rate";
  if (!table.has_column(column)) return {};
  for (std::size_t k = 0; k < entries.size(); ++k) {
    auto& [scenario, row] = entries[k];
    try {
      rates[k] = checked_rate(table.number(row, column), table.origin_of(row));
    } catch (const InputError& error) {
      scenario.error = error.what();
    }
  }
  return rates;
}

void refuse_other_sources(const Parameters& parameters) {
  if (parameters.has("scenarios.sources") == parameters.has("scenarios.table")) {
    throw InputError(parameters.origin("scenarios"),
                     "give either scenarios.sources or scenarios.table");
  }
  if (parameters.has("scenarios.units") && !parameters.has("scenarios.table")) {
    parameters.refuse("scenarios.units", "needs scenarios.table, the list of unit sources");
  }
  for (const char* key : {"source.file", "source.faults", "source.row", "source.units"}) {
    if (parameters.has(key))
      parameters.refuse(key, "is not allowed: the scenarios are the sources");
  }
}

}  // namespace

Catalogue::Catalogue(const Parameters& parameters, const Communicator& comm) {
  refuse_other_sources(parameters);
  if (parameters.has("scenarios.sources")) {
    scenarios = scenarios_of_files(parameters, comm);
  } else {
    const std::string& name = parameters.text("scenarios.table");
    const FaultTable* rows = table.emplace(name, comm).table();
    if (rows == nullptr) throw InputError({name}, "is no table of faults with a line of headings");
    std::vector<TableEntry> entries = entries_of(*rows, parameters);
    if (!parameters.has("scenarios.rates")) rates = rates_in_table(*rows, entries);
    for (auto& [scenario, row] : entries) {
      scenario.keys.emplace_back("source.file", *parameters.tree().find("scenarios.table"));
      scenarios.push_back(std::move(scenario));
    }
  }
  if (parameters.has("scenarios.rates")) {
    rates = read_rates(parameters.text("scenarios.rates"), scenarios, comm);
  }
  require_summable(rates, parameters.origin("scenarios"));
  for (std::size_t k = 0; k < rates.size(); ++k) scenarios[k].note = fmt::format("{}", rates[k]);
}

}  // namespace miniapp::easywave
