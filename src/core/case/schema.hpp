#pragma once

#include <filesystem>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/case/parameters.hpp"

namespace miniapp {

/// The declaration of one parameter, for example
///
///     Key::real("time.step", "Length of a step").in("s").above(0).by_default(0.1)
///
/// A key without a default is required, unless it is `optional()`.
struct Key {
  enum class Type { integer, real, flag, text, choice, path, records };
  static constexpr int any_length = -1;

  static Key integer(std::string name, std::string help);
  static Key real(std::string name, std::string help);
  static Key flag(std::string name, std::string help);
  static Key text(std::string name, std::string help);
  static Key choice(std::string name, std::vector<std::string> choices, std::string help);
  /// A file or folder. In a case file it is relative to that file.
  static Key path(std::string name, std::string help);
  /// A list of sections, each with these keys.
  static Key records(std::string name, std::vector<Key> members, std::string help);

  Key& list_of(int count = any_length);
  /// A list with a choice of lengths, such as a number for each axis in 2-D or 3-D.
  Key& list_of(int fewest, int most);
  /// A list also takes a single value without brackets.
  Key& or_single();
  Key& in(std::string unit_name);
  Key& at_least(double bound);
  Key& above(double bound);
  Key& at_most(double bound);
  Key& optional();
  /// A flag also takes the word "auto", which `Parameters::text` returns.
  Key& or_auto();
  /// A resumed run may change it: it has no bearing on the steps already made.
  Key& adjustable();

  template <class Value>
  Key& by_default(const Value& value) {
    fallback = Setting::value(fmt::format("{}", value), {});
    return *this;
  }

  template <class Value>
  Key& by_default(std::initializer_list<Value> values) {
    std::vector<std::string> texts;
    for (const Value& value : values) texts.push_back(fmt::format("{}", value));
    fallback = Setting::list(texts, {});
    return *this;
  }

  /// Returns a text such as "at least 1", which is empty for an unbounded key.
  [[nodiscard]] std::string range() const;

  /// Returns a text such as "2" or "2 or 3", for a list whose length is bounded.
  [[nodiscard]] std::string lengths() const;

  Type type;
  std::string name;
  std::string help;
  std::string unit{};
  std::vector<std::string> choices{};
  std::vector<Key> members{};
  std::optional<int> length{};  ///< It is set for a list of values.
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  bool excludes_lowest = false;
  bool is_optional = false;
  bool is_adjustable = false;
  std::optional<Setting> fallback{};
  bool takes_auto = false;
  std::optional<int> longest{};  ///< It is set for a list that may be longer than `length`.
  bool takes_single = false;
};

using Schema = std::vector<Key>;

/// Checks a case against the schema and fills in the defaults. Paths written in `case_file` are
/// taken relative to it, and all others relative to the working folder.
Parameters check_case(const Schema& schema, const Setting& written,
                      const std::filesystem::path& case_file = {});

/// The parameter reference, as a Markdown table.
std::string describe(const Schema& schema);

}  // namespace miniapp
