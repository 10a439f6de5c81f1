#include "support/fuzz.hpp"
#include "tealeaf/legacy/deck.hpp"
#include "tealeaf/settings.hpp"

// A deck and then, after any "@", a tea.problems.
void miniapp::test::parse(const std::string& bytes) {
  static const Schema schema = [] {
    Schema keys = tealeaf::schema();
    keys.push_back(Key::integer("output.every", "").at_least(0).by_default(0));
    keys.push_back(Key::flag("output.quiet", "").by_default(false));
    return keys;
  }();
  const std::size_t split = bytes.find('@');
  tealeaf::Deck deck = tealeaf::parse_deck(bytes.substr(0, split), "tea.in");
  if (split != std::string::npos) look_up_problem(deck, bytes.substr(split + 1), "tea.problems");
  const tealeaf::Settings settings(check_case(schema, deck.keys));
}
