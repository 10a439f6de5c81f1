#include "tealeaf/legacy/deck_form.hpp"

#include <algorithm>
#include <array>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "tealeaf/legacy/deck.hpp"

namespace miniapp::tealeaf {
namespace {

namespace fs = std::filesystem;

constexpr const char* default_deck = "tea.in";
constexpr const char* default_problems = "tea.problems";

struct UobFlag {
  std::string_view spelling;
  std::string_view meaning;
};

/// Each of these flags takes a value.
constexpr auto uob_flags = std::to_array<UobFlag>({
    {"-f", "deck"},
    {"--file", "deck"},
    {"-i", "deck"},
    {"--in", "deck"},
    {"-o", "log"},
    {"--out", "log"},
    {"-p", "problems"},
    {"--problems", "problems"},
    {"-s", "solver"},
    {"-solver", "solver"},
    {"--solver", "solver"},
    {"-x", "x_cells"},
    {"-y", "y_cells"},
    {"-d", "device"},
    {"--device", "device"},
    {"--staging-buffer", "staging"},
});

std::vector<std::string> uob_spellings() {
  std::vector<std::string> spellings(uob_flags.size());
  std::ranges::transform(uob_flags, spellings.begin(), &UobFlag::spelling);
  return spellings;
}

/// The value of each flag, under its meaning. A first argument that is no flag is the deck.
Setting read_arguments(const std::vector<std::string>& arguments) {
  Setting given;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const std::string& word = arguments[k];
    const auto* flag = std::ranges::find(uob_flags, plain_punctuation(word), &UobFlag::spelling);
    if (flag != uob_flags.end()) {
      if (++k == arguments.size()) throw InputError({word}, "needs a value");
      if (given.find(flag->meaning) != nullptr) {
        log::warn(Origin{word}.say("replaces what an earlier argument has set"));
      }
      given.set(flag->meaning, arguments[k], {word});
    } else if (k == 0) {
      given.set("deck", word, {});
    } else if (word.starts_with('-')) {
      throw InputError({word}, fmt::format("unknown flag; the nearest valid flag is '{}'",
                                           nearest(word, uob_spellings())));
    } else {
      throw InputError({}, fmt::format("unexpected '{}'; the deck comes first or after -f, and "
                                       "to change a key, use --set KEY=VALUE",
                                       word));
    }
  }
  return given;
}

std::string transport_for(const Setting& staging) {
  if (staging.text == "true") return "host";
  // On a CPU there is nothing to stage, and no need of a GPU-aware MPI.
  if (staging.text == "false") return device::is_gpu() ? "device" : "auto";
  if (staging.text == "auto") return "auto";
  throw InputError(staging.origin,
                   fmt::format("must be true, false or auto, not '{}'", staging.text));
}

void apply_uob_flags(const Setting& given, Deck& deck) {
  for (Setting value : given.children) {
    if (value.name == "x_cells") deck.keys.set("mesh.cells.0", value);
    if (value.name == "y_cells") deck.keys.set("mesh.cells.1", value);
    if (value.name == "log") deck.keys.set("report.file", value);
    if (value.name == "solver") {
      if (value.text == "cheby") value.text = "chebyshev";
      deck.keys.set("solver.method", value);
    }
    if (value.name == "staging") {
      deck.keys.set("parallel.transport", transport_for(value), value.origin);
    }
    if (value.name == "device" && value.text != "0") {
      deck.warnings.push_back(
          value.origin.say("is ignored, since each rank picks a GPU by its number on the node; "
                           "CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES sets which it may pick"));
    }
  }
}

/// Returns the path of tea.problems, or an empty one. UoB-HPC's TeaLeaf looks in the working
/// folder.
fs::path find_problems(const fs::path& deck, bool has_uob_flags, const Communicator& comm) {
  const auto exists = [&](const fs::path& path) {
    return comm.any(comm.is_root() && fs::exists(path));
  };
  if (has_uob_flags && exists(default_problems)) return default_problems;
  const fs::path beside = deck.parent_path() / default_problems;
  return exists(beside) ? beside : fs::path();
}

Setting translate(const std::vector<std::string>& arguments, const Communicator& comm) {
  const Setting given = read_arguments(arguments);
  const fs::path path = given.find("deck") != nullptr ? given.find("deck")->text : default_deck;
  Deck deck = parse_deck(read_text(comm, path), path.string());
  apply_uob_flags(given, deck);
  fs::path problems;
  if (const Setting* named = given.find("problems")) {
    problems = named->text;
  } else if (deck.is_uob) {
    problems = find_problems(path, arguments.size() > 1, comm);
  }
  look_up_problem(deck, problems.empty() ? "" : read_text(comm, problems), problems.string());
  for (const std::string& warning : deck.warnings) log::warn(warning);
  return deck.keys;
}

}  // namespace

OriginalForm deck_form() {
  return {.selector = ".in",
          .usage = "[DECK.in | -f DECK] [-s SOLVER] [-x N] [-y N] [-o LOG] [-p PROBLEMS] [OPTIONS]",
          .translate = translate,
          .flags = uob_spellings(),
          .default_input = default_deck};
}

}  // namespace miniapp::tealeaf
