// UoB-HPC's tea.problems: a table of meshes, numbers of steps and final temperatures.

#include <array>

#include <miniapp/text.hpp>

#include "tealeaf/legacy/deck.hpp"

namespace miniapp::tealeaf {
namespace {

std::optional<Index> integer_at(const Setting& keys, std::string_view path) {
  const Setting* setting = keys.find(path);
  return setting == nullptr ? std::nullopt : parse_integer(setting->text);
}

/// UoB-HPC's decks carry a test_problem that nothing reads, and which is often not theirs.
void drop_foreign_problem(Deck& deck) {
  constexpr std::array sides{10, 250, 500, 1000, 4000, 8000};
  const Index problem = integer_at(deck.keys, "check.problem").value_or(0);
  if (problem < 1 || problem > std::ssize(sides)) return;
  if (integer_at(deck.keys, "mesh.cells.0") == sides.at(problem - 1)) return;
  const Origin origin = deck.keys.find("check.problem")->origin;
  deck.warnings.push_back(origin.say(fmt::format(
      "test_problem {} has another mesh, and is ignored as UoB-HPC's TeaLeaf would", problem)));
  deck.keys.set("check.problem", "0", origin);
}

}  // namespace

void look_up_problem(Deck& deck, std::string_view problems, const std::string& source) {
  if (deck.is_3d) {
    if (source.empty()) return;
    deck.warnings.push_back(Origin{source}.say("is ignored, since it lists only 2-D problems"));
    return;
  }
  const std::string text = plain_punctuation(problems);
  std::optional<Setting> found;
  Origin origin{source};
  for (const std::string_view line : split_lines(text)) {
    ++origin.line;
    const auto words = split_words(line.substr(0, line.find_first_of("#!")));
    if (words.empty()) continue;
    if (words.size() != 4) {
      throw InputError(origin,
                       "expected x cells, y cells, steps and temperature, with blanks between");
    }
    const std::array counts{require_integer(words[0], "x cells", origin),
                            require_integer(words[1], "y cells", origin),
                            require_integer(words[2], "steps", origin)};
    const double temperature = require_real(words[3], "the temperature", origin);
    if (counts[0] != integer_at(deck.keys, "mesh.cells.0") ||
        counts[1] != integer_at(deck.keys, "mesh.cells.1") ||
        counts[2] != integer_at(deck.keys, "time.max_steps")) {
      continue;
    }
    if (!found) {
      found = Setting::value(std::string(words[3]), origin);
    } else if (temperature != parse_real(found->text)) {
      deck.warnings.push_back(origin.say(fmt::format(
          "this row is skipped, since line {} has the same mesh and steps", found->origin.line)));
    }
  }
  if (found) {
    deck.keys.set("check.temperature", *found);
    return;
  }
  if (!source.empty()) {
    deck.warnings.push_back(
        Origin{source}.say("no row has the deck's x_cells, y_cells and end_step"));
  }
  if (deck.is_uob) drop_foreign_problem(deck);
}

}  // namespace miniapp::tealeaf
