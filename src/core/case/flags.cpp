#include "miniapp/detail/core/case/flags.hpp"

#include <algorithm>
#include <map>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp {
namespace {

const Flag* find_flag(std::span<const Flag> flags, std::string_view word) {
  // A command that is copied from a document may have dashes for its hyphens.
  const std::string name(trimmed(plain_punctuation(word)));
  const auto found =
      std::find_if(flags.begin(), flags.end(), [&](const Flag& flag) { return flag.name == name; });
  return found == flags.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unknown_flag(std::span<const Flag> flags, const std::string& word) {
  std::vector<std::string> names;
  names.reserve(flags.size());
  for (const Flag& flag : flags) names.emplace_back(flag.name);
  throw InputError(
      {word}, fmt::format("unknown flag; the nearest valid flag is '{}'", nearest(word, names)));
}

}  // namespace

void apply_flags(std::span<const Flag> flags, const std::vector<std::string>& arguments,
                 Setting& keys) {
  std::map<const Flag*, std::string> given;
  for (std::size_t k = 1; k < arguments.size(); ++k) {
    const Origin origin{arguments[k]};
    const Flag* flag = find_flag(flags, origin.source);
    if (flag == nullptr) refuse_unknown_flag(flags, origin.source);
    const bool is_valued = flag->kind == Flag::valued;
    if (is_valued) ++k;
    if (is_valued && (k == arguments.size() || find_flag(flags, arguments[k]) != nullptr)) {
      throw InputError(origin, "needs a value");
    }
    const std::string value = is_valued ? arguments[k] : "true";
    if (given.contains(flag) && given[flag] != value) {
      log::warn(origin.say(fmt::format("is given twice; '{}' replaces '{}'", value, given[flag])));
    }
    given[flag] = value;
    if (!flag->key.empty()) {
      keys.set(flag->key, value, origin);
    } else if (is_valued) {
      require_real(value, "its value", origin);
    }
  }
}

}  // namespace miniapp
