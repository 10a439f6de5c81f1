// miniapp-compare: whether two runs gave the same answers.

#include <fmt/format.h>

#include <cstdio>
#include <stdexcept>

#include "miniapp/detail/compare/compare.hpp"

namespace miniapp::compare {
namespace {

Findings examine(const std::vector<std::string>& words) {
  if (words.size() >= 2 && words[0].ends_with(".json")) {
    return differing_results(words[0], words[1], {words.begin() + 2, words.end()});
  }
  if (words.size() != 2) {
    throw std::invalid_argument(
        "usage: miniapp-compare FIRST.h5 SECOND.h5\n"
        "       miniapp-compare FIRST/summary.json SECOND/summary.json [RESULT_TO_LEAVE_OUT ...]\n"
        "       miniapp-compare --not-all-nan FILE.h5");
  }
  if (words[0] == "--not-all-nan") return datasets_of_only_nan(words[1]);
  return differing_datasets(words[0], words[1]);
}

}  // namespace
}  // namespace miniapp::compare

int main(int argc, char** argv) try {
  const auto findings = miniapp::compare::examine({argv + 1, argv + argc});
  for (const std::string& finding : findings) fmt::print("{}\n", finding);
  return findings.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
