#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {

/// A case as the user wrote it, in YAML or in an original program's form: a tree of text, in
/// which every node knows its origin. Paths are dotted; a number picks an item of a list.
struct Setting {
  enum class Kind { section, list, value };

  Kind kind = Kind::section;
  std::string name{};  ///< Its key in the enclosing section.
  std::string text{};
  Origin origin{};
  std::vector<Setting> children{};

  static Setting value(std::string text, const Origin& origin);
  static Setting list(const std::vector<std::string>& texts, const Origin& origin);

  [[nodiscard]] const Setting* find(std::string_view path) const;

  /// Replaces what is at the path, making sections on the way as needed.
  Setting& set(std::string_view path, Setting setting);
  Setting& set(std::string_view path, std::string value_text, const Origin& value_origin);
  /// A list of an integer for each axis, which the program has worked out.
  template <int D = 2>
  Setting& set(std::string_view path, const ExtentOf<D>& cells);
  /// Adds an empty section to the list at the path, and returns it.
  Setting& append(std::string_view path, const Origin& item_origin);

private:
  Setting& reach(std::string_view path, const Origin& new_origin);
};

}  // namespace miniapp
