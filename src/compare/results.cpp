#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "miniapp/detail/compare/compare.hpp"

namespace miniapp::compare {
namespace {

using nlohmann::json;

bool is_timing(const std::string& path) {
  return path.find("seconds") != std::string::npos || path.ends_with("_per_s");
}

/// Each number or text under its path, such as "/solves/0/iterations".
json results_in(const std::filesystem::path& summary, const std::vector<std::string>& left_out) {
  std::ifstream file(summary);
  if (!file) throw std::invalid_argument(fmt::format("cannot read {}", summary.string()));
  json results = json::parse(file).at("results");
  for (const std::string& name : left_out) results.erase(name);
  return json{{"results", results}}.flatten();
}

}  // namespace

Findings differing_results(const std::filesystem::path& first, const std::filesystem::path& second,
                           const std::vector<std::string>& left_out, const Tolerance& tolerance) {
  const json a = results_in(first, left_out);
  const json b = results_in(second, left_out);
  json either = a;
  either.update(b);
  Findings findings;
  for (const auto& item : either.items()) {
    const std::string& path = item.key();
    const json in_a = a.value(path, json("nothing"));
    const json in_b = b.value(path, json("nothing"));
    if (in_a == in_b || is_timing(path)) continue;
    if (in_a.is_number() && in_b.is_number() &&
        tolerance.admits(in_a.get<double>(), in_b.get<double>()))
      continue;
    findings.push_back(fmt::format("{}: {} and {}", path.substr(1), in_a.dump(), in_b.dump()));
  }
  return findings;
}

}  // namespace miniapp::compare
