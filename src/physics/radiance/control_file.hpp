#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.hpp"
#include "core/error.hpp"

namespace miniapp::radiance {

/// The `KEY = value` lines of a control file. Keys ignore case, and the first match counts.
class ControlFile {
public:
  struct Entry {
    std::string key;
    std::string value;
    Origin origin;
    std::size_t order;

    [[nodiscard]] double real() const;
    [[nodiscard]] Index integer(Index lowest, Index highest) const;
  };

  ControlFile(std::string_view text, const std::string& file_name,
              std::span<const std::string> pairs);

  /// Null if it is not set.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  /// KEY[index], or KEY[*].
  [[nodiscard]] const Entry* find(std::string_view key, Index index) const;

  /// A warning for each key that is not among the known ones, which are given without an index.
  [[nodiscard]] std::vector<std::string> unknown_keys(const std::vector<std::string>& known) const;

private:
  void add(std::string_view key, std::string_view value, const Origin& origin);
  void add_line(std::string_view line, const Origin& origin);

  std::map<std::string, Entry> entries_;
};

}  // namespace miniapp::radiance
