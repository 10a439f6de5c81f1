#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// The `KEY = value` lines of a control file. Keys ignore case, and the first match counts.
class ControlFile {
public:
  struct Entry {
    std::string key;
    std::string value;
    std::string as_typed;  ///< The value with any typographic characters, which a path may have.
    Origin origin;
    std::size_t order;
    mutable bool was_asked_for = false;

    [[nodiscard]] double real() const;
    [[nodiscard]] Index integer(Index lowest, Index highest) const;
  };

  /// The known keys are given without an index.
  ControlFile(std::string_view text, const std::string& file_name,
              std::span<const std::string> pairs, std::vector<std::string> known_keys);

  /// Returns null if the key is not set.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  /// Finds KEY[index] or KEY[*], whichever comes first.
  [[nodiscard]] const Entry* find(std::string_view key, Index index) const;

  /// Returns a warning for all that looks like a setting and has had no effect, except the `idle`
  /// keys.
  [[nodiscard]] std::vector<std::string> warnings(const std::vector<std::string>& idle) const;

private:
  void add(Entry entry);
  void add_line(std::string_view typed, const Origin& origin);

  std::vector<std::string> known_keys_;
  std::map<std::string, Entry> entries_;
  std::vector<std::string> warnings_;
};

}  // namespace miniapp::radiance
