#include "physics/tealeaf/deck_form.hpp"

#include "core/log.hpp"
#include "core/text.hpp"
#include "physics/tealeaf/deck.hpp"

namespace miniapp::tealeaf {
namespace {

Setting translate(const std::vector<std::string>& arguments, const Communicator& comm) {
  if (arguments.size() > 1) {
    throw InputError({}, fmt::format("unexpected '{}' after the deck; to change a key, use "
                                     "--set KEY=VALUE",
                                     arguments[1]));
  }
  const std::filesystem::path path = arguments.front();
  Deck deck = parse_deck(read_text(comm, path), path.string());
  if (deck.is_uob) {
    const std::filesystem::path problems = path.parent_path() / "tea.problems";
    const bool exists = comm.any(comm.is_root() && std::filesystem::exists(problems));
    look_up_problem(deck, exists ? read_text(comm, problems) : "", problems.string());
  }
  for (const std::string& warning : deck.warnings) log::warn(warning);
  return deck.keys;
}

}  // namespace

OriginalForm deck_form() { return {".in", "DECK.in [OPTIONS]", translate}; }

}  // namespace miniapp::tealeaf
