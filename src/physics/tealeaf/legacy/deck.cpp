#include "tealeaf/legacy/deck.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "tealeaf/legacy/deck_keywords.hpp"
#include "tealeaf/legacy/deck_words.hpp"

namespace miniapp::tealeaf {
namespace {

bool is_setting(const Word& word) {
  return word.text == "state" || find_keyword(word.text) != nullptr;
}

class DeckReader {
public:
  DeckReader(DeckWords deck, const std::string& source)
      : words_(std::move(deck.words)), has_block_(deck.has_block), deck_{{.origin = {source}}, {}} {
    deck_.is_3d = deck.is_3d;
    warn_of_skipped(deck.outside, "lies outside *tea and *endtea");
    warn_of_skipped(deck.after_semicolons, "follows a ';', which starts a comment");
    keys().set("mesh.cells",
               Setting::list(std::vector<std::string>(deck.is_3d ? 3 : 2, "10"), whole()));
    keys().set("mesh.x", Setting::list({"0", "100"}, whole()));
    keys().set("mesh.y", Setting::list({"0", "100"}, whole()));
    if (deck.is_3d) keys().set("mesh.z", Setting::list({"0", "100"}, whole()));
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

  void warn_of_skipped(const std::vector<Word>& words, std::string_view reason) {
    for (const Word& word : words) {
      if (is_setting(word)) warn(word, fmt::format("'{}' is skipped: it {}", word.text, reason));
    }
  }

  /// The next word, if it is on the same line.
  [[nodiscard]] const Word* next_on_line() const {
    return next_ < words_.size() && !words_[next_].starts_line ? &words_[next_] : nullptr;
  }

  /// The last value counts, as in TeaLeaf.
  void set_anew(Setting& section, std::string_view key, const Word& word, const Setting& value) {
    const Setting* earlier = section.find(key);
    if (earlier != nullptr && earlier->origin.line > 0 && earlier->text != value.text) {
      warn(word, fmt::format("{} replaces the value '{:.60}' from line {}", word.text,
                             earlier->text, earlier->origin.line));
    }
    section.set(key, value);
  }

  void skip_unknown(const Word& word, const std::vector<std::string>& known) {
    // Its value needs no warning of its own.
    if (next_on_line() != nullptr && parse_real(next_on_line()->text)) ++next_;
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
    if (keyword->takes == Takes::nothing) skip_value_of_switch(word);
    const bool asks_for_vtk = deck_.is_3d && keyword->name == "visit_frequency";
    const std::string_view key = asks_for_vtk ? "report.vtk_every" : keyword->key;
    if (!key.empty()) set_anew(keys(), key, word, value);
    if (!keyword->warning.empty()) warn(word, fmt::format("{} {}", word.text, keyword->warning));
    if (keyword->key.starts_with("mesh.")) blame_list(keyword->key, at(word));
  }

  void skip_value_of_switch(const Word& word) {
    constexpr auto values = std::to_array<std::string_view>(
        {"0", "1", "true", "false", ".true.", ".false.", "on", "off", "yes", "no"});
    const Word* value = next_on_line();
    if (value == nullptr || std::ranges::find(values, value->text) == values.end()) return;
    ++next_;
    warn(word, fmt::format("{} takes no value, so '{}' is skipped; to turn it off, leave it out",
                           word.text, value->text));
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
    const std::vector<std::string> known{"density", "energy", "geometry", "xmin", "xmax",
                                         "ymin",    "ymax",   "zmin",     "zmax", "radius"};
    while (next_on_line() != nullptr) {
      const Word& key = words_[next_++];
      if (std::find(known.begin(), known.end(), key.text) == known.end()) {
        skip_unknown(key, known);
      } else {
        set_anew(entry->second, key.text, key,
                 value_of(key, key.text == "geometry" ? Takes::word : Takes::real));
      }
    }
  }

  /// Normalises the name of a state's geometry. Warns and returns false if it is unknown.
  bool settle_geometry(Setting& state) {
    const Setting* given = state.find("geometry");
    const std::string name = given == nullptr ? "" : given->text;
    if (name == "circular") state.set("geometry", "circle", state.origin);
    if (name == "rectangle" || name == "circle" || name == "circular" || name == "point" ||
        (deck_.is_3d && (name == "cuboid" || name == "sphere"))) {
      return true;
    }
    deck_.warnings.push_back(state.origin.say(fmt::format(
        "this state paints no cell: its geometry must be {}, circle or point, not '{:.60}'",
        deck_.is_3d ? "cuboid" : "rectangle", name)));
    return false;
  }

  void add_states() {
    if (!states_.contains(1)) {
      throw InputError(whole(),
                       "the deck has no state 1, which fills the mesh; a deck is "
                       "written between a line '*tea' and a line '*endtea'");
    }
    Setting& first = states_.at(1);
    if (first.find("geometry") != nullptr) {
      deck_.warnings.push_back(
          first.origin.say("state 1 fills the mesh, so its geometry is ignored"));
    }
    first.set("geometry", "everywhere", first.origin);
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
    by_default("solver.at_false_convergence", "warn");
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
    if (!is("sweep.depth", "1") || is_cg || is("solver.preconditioner", "multigrid")) return;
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

}  // namespace

Deck parse_deck(std::string_view text, const std::string& source) {
  return DeckReader(split_deck(text), source).read();
}

}  // namespace miniapp::tealeaf
