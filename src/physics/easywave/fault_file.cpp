// Each line of a fault file is turned into the keys that a fault has in a case.

#include <algorithm>

#include "core/text.hpp"
#include "physics/easywave/fault.hpp"
#include "physics/easywave/lines.hpp"

namespace miniapp::easywave {
namespace {

bool is_key(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && (word[1] > '9' || word[1] == '-') &&
         !parse_real(word);
}

const Key& key_of(std::string_view word, const Schema& schema, const Origin& origin) {
  std::vector<std::string> names;
  for (const Key& key : schema) {
    if (word.substr(1) == key.name) return key;
    names.push_back("-" + key.name);
  }
  throw InputError(origin, fmt::format("unknown key '{:.60}'; the nearest valid key is '{}'", word,
                                       nearest(word, names)));
}

Setting keys_of(const std::vector<std::string_view>& words, const Schema& schema,
                const Origin& origin) {
  Setting keys{.origin = origin};
  for (auto word = words.begin(); word != words.end();) {
    if (!is_key(*word)) {
      // A word may be a label, but a number was meant for some key.
      if (parse_real(*word)) {
        throw InputError(origin, fmt::format("the number {:.60} belongs to no key", *word));
      }
      ++word;
      continue;
    }
    const Key& key = key_of(*word++, schema, origin);
    if (keys.find(key.name) != nullptr) {
      throw InputError(origin, fmt::format("-{} is given twice", key.name));
    }
    const int count = key.type == Key::Type::flag ? 0 : key.length.value_or(1);
    if (std::find_if(word, words.end(), is_key) - word < count) {
      throw InputError(origin, fmt::format("-{} needs {} value(s)", key.name, count));
    }
    const std::vector<std::string> values(word, word + count);
    word += count;
    keys.set(key.name, key.length ? Setting::list(values, origin)
                                  : Setting::value(count > 0 ? values[0] : "true", origin));
  }
  return keys;
}

}  // namespace

bool is_fault_file(std::string_view bytes) {
  if (bytes.starts_with("DS") || bytes.starts_with("CDF") || bytes.starts_with("\x89HDF")) {
    return false;
  }
  constexpr std::size_t bytes_looked_at = 1 << 16;
  const std::vector<Line> lines =
      lines_with_words(without_byte_order_mark(bytes.substr(0, bytes_looked_at)), {});
  return lines.empty() || std::any_of(lines[0].words.begin(), lines[0].words.end(), is_key);
}

std::vector<Fault> parse_faults(std::string_view text, const std::string& name, bool adjust_top) {
  const Schema schema = fault_keys();
  std::vector<Fault> faults;
  for (const Line& line : lines_with_words(text, name)) {
    faults.push_back(
        complete_fault(check_case(schema, keys_of(line.words, schema, line.origin)), adjust_top));
  }
  if (faults.empty()) throw InputError({name}, "holds no fault");
  return faults;
}

}  // namespace miniapp::easywave
