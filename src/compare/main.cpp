// miniapp-compare: whether two runs gave the same answers.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "miniapp/detail/compare/compare.hpp"

namespace miniapp::compare {
namespace {

constexpr const char* usage =
    "usage: miniapp-compare [TOLERANCES] FIRST.h5 SECOND.h5 [DATASET_TO_LEAVE_OUT ...]\n"
    "       miniapp-compare [TOLERANCES] FIRST/summary.json SECOND/summary.json "
    "[RESULT_TO_LEAVE_OUT ...]\n"
    "       miniapp-compare --not-all-nan FILE.h5\n"
    "With --absolute A and --relative R, a and b agree if |a - b| <= A + R max(|a|, |b|).";

Findings examine(int argc, char** argv) {
  Tolerance tolerance;
  std::vector<std::string> words;
  bool looks_for_nan = false;
  CLI::App parser;
  parser.add_option("--absolute", tolerance.absolute);
  parser.add_option("--relative", tolerance.relative);
  parser.add_flag("--not-all-nan", looks_for_nan);
  parser.add_option("files", words);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}\n", usage);
    return {};
  }
  for (const double allowed : {tolerance.absolute, tolerance.relative}) {
    if (allowed < 0 || !std::isfinite(allowed))
      throw std::invalid_argument("a tolerance must be a finite number from 0 up");
  }
  if (looks_for_nan ? words.size() != 1 : words.size() < 2) throw std::invalid_argument(usage);
  if (looks_for_nan) return datasets_of_only_nan(words[0]);
  const auto differing = words[0].ends_with(".json") ? differing_results : differing_datasets;
  return differing(words[0], words[1], {words.begin() + 2, words.end()}, tolerance);
}

}  // namespace
}  // namespace miniapp::compare

int main(int argc, char** argv) try {
  const auto findings = miniapp::compare::examine(argc, argv);
  for (const std::string& finding : findings) fmt::print("{}\n", finding);
  return findings.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
