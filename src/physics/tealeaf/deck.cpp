#include "physics/tealeaf/deck.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "physics/tealeaf/deck_words.hpp"
#include "sweep/kernel.hpp"

namespace miniapp::tealeaf {
namespace {

enum class Takes { nothing, real, integer, word };

struct Keyword {
  std::string_view name;
  Takes takes;
  /// Empty for a keyword that has no effect here.
  std::string_view key{};
  /// What it sets the key to, if it takes nothing.
  std::string_view value = "true";
};

/// UoB-HPC spells those that start with "tl_" without it, and its presteps and epslim without
/// "tl_ch_cg_".
constexpr auto keywords = std::to_array<Keyword>({
    {"x_cells", Takes::integer, "mesh.cells.0"},
    {"y_cells", Takes::integer, "mesh.cells.1"},
    {"xmin", Takes::real, "mesh.x.0"},
    {"xmax", Takes::real, "mesh.x.1"},
    {"ymin", Takes::real, "mesh.y.0"},
    {"ymax", Takes::real, "mesh.y.1"},
    {"initial_timestep", Takes::real, "time.step"},
    {"end_time", Takes::real, "time.end"},
    {"end_step", Takes::integer, "time.max_steps"},
    {"tl_use_jacobi", Takes::nothing, "solver.method", "jacobi"},
    {"tl_use_cg", Takes::nothing, "solver.method", "cg"},
    {"tl_use_chebyshev", Takes::nothing, "solver.method", "chebyshev"},
    {"tl_use_ppcg", Takes::nothing, "solver.method", "ppcg"},
    {"tl_max_iters", Takes::integer, "solver.max_iterations"},
    {"tl_eps", Takes::real, "solver.tolerance"},
    {"tl_coefficient_density", Takes::nothing, "coefficient", "density"},
    {"tl_coefficient_inverse_density", Takes::nothing, "coefficient", "inverse_density"},
    {"tl_preconditioner_type", Takes::word, "solver.preconditioner"},
    {"tl_ch_cg_presteps", Takes::integer, "solver.presteps"},
    {"tl_ch_cg_epslim", Takes::real, "solver.switch_below"},
    {"tl_ppcg_inner_steps", Takes::integer, "solver.inner_steps"},
    {"halo_depth", Takes::integer, "sweep.depth"},
    {"reflective_boundary", Takes::nothing, "solver.mirror_walls"},
    {"tl_check_result", Takes::nothing, "solver.recompute_residual"},
    {"summary_frequency", Takes::integer, "report.summary_every"},
    {"visit_frequency", Takes::integer, "output.every"},
    {"test_problem", Takes::integer, "check.problem"},
    {"profiler_on", Takes::nothing, "report.profile"},
    {"verbose_on", Takes::nothing, "report.residuals"},
    {"tl_ch_cg_errswitch", Takes::nothing},
    {"preconditioner_on", Takes::nothing},
    {"use_fortran_kernels", Takes::nothing},
    {"use_cuda_kernels", Takes::nothing},
    {"use_c_kernels", Takes::nothing},
    {"cuda_device", Takes::integer},
    {"tiles_per_task", Takes::integer},
    {"tiles_per_problem", Takes::integer},
    {"sub_tiles_per_tile", Takes::integer},
    {"num_chunks_per_rank", Takes::integer},
});

const Keyword* find_keyword(const std::string& word) {
  for (const char* prefix : {"", "tl_", "tl_ch_cg_"}) {
    const std::string name = prefix + word;
    for (const Keyword& keyword : keywords) {
      if (keyword.name == name) return &keyword;
    }
  }
  return nullptr;
}

std::vector<std::string> keyword_names() {
  std::vector<std::string> names{"state"};
  for (const Keyword& keyword : keywords) names.emplace_back(keyword.name);
  return names;
}

class DeckReader {
public:
  DeckReader(DeckWords deck, const std::string& source)
      : words_(std::move(deck.words)), has_block_(deck.has_block), deck_{{.origin = {source}}, {}} {
    keys().set("mesh.cells", Setting::list({"10", "10"}, whole()));
    keys().set("mesh.x", Setting::list({"0", "100"}, whole()));
    keys().set("mesh.y", Setting::list({"0", "100"}, whole()));
  }

  Deck read() {
    while (next_ < words_.size()) {
      const Word& word = words_[next_++];
      word.text == "state" ? read_state(word) : read_setting(word);
    }
    deck_.is_uob = !has_block_ || (has_uob_spelling_ && !has_tl_spelling_);
    add_states();
    add_defaults();
    warn_of_single_sweeps();
    return std::move(deck_);
  }

private:
  static constexpr std::size_t most_warnings = 20;

  Setting& keys() { return deck_.keys; }
  [[nodiscard]] Origin whole() const { return deck_.keys.origin; }
  [[nodiscard]] Origin at(const Word& word) const { return {whole().source, word.line}; }

  void warn(const Word& word, const std::string& message) {
    deck_.warnings.push_back(at(word).say(message));
  }

  void skip_unknown(const Word& word, const std::vector<std::string>& known) {
    if (++unknown_words_ == most_warnings + 1) warn(word, "further unknown words are not listed");
    if (unknown_words_ > most_warnings) return;
    const std::string start = word.text.substr(0, 60);
    warn(word, fmt::format("unknown word '{}' is skipped; {}", start,
                           start.starts_with('#')
                               ? "a comment starts with '!', not '#'"
                               : fmt::format("the nearest known is '{}'", nearest(start, known))));
  }

  Setting value_of(const Word& key, Takes takes) {
    if (next_ == words_.size()) throw InputError(at(key), key.text + " needs a value");
    const Word& value = words_[next_++];
    if (takes == Takes::real) require_real(value.text, key.text, at(key));
    if (takes == Takes::integer) require_integer(value.text, key.text, at(key));
    return Setting::value(value.text, at(value));
  }

  void read_setting(const Word& word) {
    const Keyword* keyword = find_keyword(word.text);
    if (keyword == nullptr) return skip_unknown(word, known_);
    has_tl_spelling_ |= word.text.starts_with("tl_");
    has_uob_spelling_ |= word.text != keyword->name;
    Setting value = keyword->takes == Takes::nothing
                        ? Setting::value(std::string(keyword->value), at(word))
                        : value_of(word, keyword->takes);
    if (keyword->name == "halo_depth") value.text = depth_of(value);
    if (!keyword->key.empty()) keys().set(keyword->key, value);
    if (keyword->key.starts_with("mesh.")) blame_list(keyword->key, at(word));
  }

  static std::string depth_of(const Setting& value) {
    const Index depth = require_integer(value.text, "halo_depth", value.origin);
    if (depth < 1) throw InputError(value.origin, "halo_depth must be at least 1");
    return std::to_string(std::min<Index>(depth, sweep::most_depth));
  }

  /// A fault between a list's two values is reported at the one that was written last.
  void blame_list(std::string_view item, const Origin& origin) {
    const std::string_view path = item.substr(0, item.rfind('.'));
    Setting list = *keys().find(path);
    list.origin = origin;
    keys().set(path, list);
  }

  void read_state(const Word& word) {
    const Index number = require_integer(value_of(word, Takes::word).text, "state", at(word));
    if (number < 1) throw InputError(at(word), "states are numbered from 1");
    const auto [entry, is_new] = states_.emplace(number, Setting{.origin = at(word)});
    if (!is_new) {
      throw InputError(at(word), fmt::format("state {} is defined twice, first on line {}", number,
                                             entry->second.origin.line));
    }
    const std::vector<std::string> known{"density", "energy", "geometry", "xmin",
                                         "xmax",    "ymin",   "ymax",     "radius"};
    while (next_ < words_.size() && !words_[next_].starts_line) {
      const Word& key = words_[next_++];
      if (std::find(known.begin(), known.end(), key.text) == known.end()) {
        skip_unknown(key, known);
      } else {
        entry->second.set(key.text,
                          value_of(key, key.text == "geometry" ? Takes::word : Takes::real));
      }
    }
  }

  /// False, with a warning, if it has none that is known.
  bool settle_geometry(Setting& state) {
    const Setting* given = state.find("geometry");
    const std::string name = given == nullptr ? "" : given->text;
    if (name == "circular") state.set("geometry", "circle", state.origin);
    if (name == "rectangle" || name == "circle" || name == "circular" || name == "point")
      return true;
    deck_.warnings.push_back(state.origin.say(fmt::format(
        "this state paints no cell: its geometry must be rectangle, circle or point, not '{:.60}'",
        name)));
    return false;
  }

  void add_states() {
    if (!states_.contains(1)) {
      throw InputError(whole(),
                       "the deck has no state 1, which fills the mesh; a deck is "
                       "written between a line '*tea' and a line '*endtea'");
    }
    states_.at(1).set("geometry", "everywhere", states_.at(1).origin);
    Setting list{.kind = Setting::Kind::list, .origin = whole()};
    for (auto& [number, state] : states_) {
      if (number == 1 || settle_geometry(state)) list.children.push_back(std::move(state));
    }
    keys().set("states", std::move(list));
  }

  void add_defaults() {
    const auto by_default = [&](std::string_view key, const auto& value) {
      if (keys().find(key) == nullptr) keys().set(key, fmt::format("{}", value), whole());
    };
    by_default("report.tea_out", true);
    by_default("solver.at_limit", "warn");
    if (deck_.is_uob) return;
    const Setting* preconditioner = keys().find("solver.preconditioner");
    const bool has_multigrid = preconditioner != nullptr && preconditioner->text == "multigrid";
    by_default("solver.method", has_multigrid ? "cg" : "jacobi");
    by_default("solver.max_iterations", 1000);
    // The original writes these two in single precision.
    by_default("solver.tolerance", double{1e-10F});
    by_default("time.step", double{0.1F});
  }

  /// TeaLeaf_CUDA demands a halo_depth, so its decks ask for 1 without meaning to.
  void warn_of_single_sweeps() {
    const auto is = [&](std::string_view key, std::string_view text) {
      const Setting* setting = keys().find(key);
      return setting != nullptr && setting->text == text;
    };
    const bool is_cg = keys().find("solver.method") == nullptr || is("solver.method", "cg");
    if (!is("sweep.depth", "1") || (is_cg && !is("solver.preconditioner", "multigrid"))) return;
    deck_.warnings.push_back(keys()
                                 .find("sweep.depth")
                                 ->origin.say("halo_depth 1 makes a pass over memory for every "
                                              "sweep; leave it out for the fastest"));
  }

  std::vector<Word> words_;
  bool has_block_;
  Deck deck_;
  std::vector<std::string> known_ = keyword_names();
  std::size_t next_ = 0;
  std::size_t unknown_words_ = 0;
  bool has_tl_spelling_ = false;
  bool has_uob_spelling_ = false;
  std::map<Index, Setting> states_;
};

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

Deck parse_deck(std::string_view text, const std::string& source) {
  return DeckReader(split_deck(text), source).read();
}

void look_up_problem(Deck& deck, std::string_view problems, const std::string& source) {
  Origin origin{source};
  for (const std::string_view line : split_lines(problems)) {
    ++origin.line;
    const std::vector<std::string_view> words =
        split_words(line.substr(0, line.find_first_of("#!")));
    if (words.empty()) continue;
    if (words.size() != 4)
      throw InputError(origin, "expected x cells, y cells, steps, temperature");
    const auto matches = [&](std::size_t column, std::string_view key) {
      return require_integer(words[column], "a count", origin) == integer_at(deck.keys, key);
    };
    if (matches(0, "mesh.cells.0") && matches(1, "mesh.cells.1") && matches(2, "time.max_steps")) {
      deck.keys.set("check.temperature", std::string(words[3]), origin);
      return;
    }
  }
  drop_foreign_problem(deck);
}

}  // namespace miniapp::tealeaf
