#include "miniapp/detail/core/case/schema.hpp"

#include <cmath>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/case/yaml.hpp"

namespace miniapp {
namespace {

std::string single_type_name(const Key& key) {
  switch (key.type) {
    case Key::Type::integer: return "integer";
    case Key::Type::real: return "number";
    case Key::Type::flag: return key.takes_auto ? "true, false, auto" : "true, false";
    case Key::Type::text: return "text";
    case Key::Type::choice: return join(key.choices);
    case Key::Type::path: return key.range().empty() ? "path" : "path or number";
    case Key::Type::records: return "list of sections";
  }
  return {};
}

std::string values_taken(const Key& key) {
  std::string text = single_type_name(key);
  if (key.length == Key::any_length) {
    text = fmt::format("list of {}", text);
  } else if (key.length) {
    text = fmt::format("{} × {}", key.lengths(), text);
  }
  return key.range().empty() ? text : fmt::format("{}, {}", text, key.range());
}

void add_rows(std::vector<std::string>& rows, const Schema& schema, const std::string& prefix) {
  for (const Key& key : schema) {
    const char* without_default = key.is_optional ? "" : "required";
    rows.push_back(
        fmt::format("| `{}{}` | {} | {} | {}{} |", prefix, key.name, values_taken(key),
                    key.fallback ? fmt::format("`{}`", to_yaml(*key.fallback)) : without_default,
                    key.help, key.unit.empty() ? "" : fmt::format(" ({})", key.unit)));
    add_rows(rows, key.members, prefix + key.name + "[].");
  }
}

}  // namespace

Key Key::integer(std::string name, std::string help) {
  return {.type = Type::integer, .name = std::move(name), .help = std::move(help)};
}

Key Key::real(std::string name, std::string help) {
  return {.type = Type::real, .name = std::move(name), .help = std::move(help)};
}

Key Key::flag(std::string name, std::string help) {
  return {.type = Type::flag, .name = std::move(name), .help = std::move(help)};
}

Key Key::text(std::string name, std::string help) {
  return {.type = Type::text, .name = std::move(name), .help = std::move(help)};
}

Key Key::path(std::string name, std::string help) {
  return {.type = Type::path, .name = std::move(name), .help = std::move(help)};
}

Key Key::choice(std::string name, std::vector<std::string> choices, std::string help) {
  return {.type = Type::choice,
          .name = std::move(name),
          .help = std::move(help),
          .choices = std::move(choices)};
}

Key Key::records(std::string name, std::vector<Key> members, std::string help) {
  return {.type = Type::records,
          .name = std::move(name),
          .help = std::move(help),
          .members = std::move(members)};
}

Key& Key::list_of(int count) {
  length = count;
  longest.reset();
  return *this;
}

Key& Key::list_of(int fewest, int most) {
  length = fewest;
  longest = most;
  return *this;
}

Key& Key::in(std::string unit_name) {
  unit = std::move(unit_name);
  return *this;
}

Key& Key::at_least(double bound) {
  lowest = bound;
  return *this;
}

Key& Key::above(double bound) {
  excludes_lowest = true;
  return at_least(bound);
}

Key& Key::at_most(double bound) {
  highest = bound;
  return *this;
}

Key& Key::or_single() {
  takes_single = true;
  return *this;
}

Key& Key::or_auto() {
  takes_auto = true;
  return *this;
}

Key& Key::optional() {
  is_optional = true;
  return *this;
}

Key& Key::adjustable() {
  is_adjustable = true;
  return *this;
}

std::string Key::range() const {
  std::vector<std::string> bounds;
  if (std::isfinite(lowest)) {
    bounds.push_back(fmt::format("{} {}", excludes_lowest ? "above" : "at least", lowest));
  }
  if (std::isfinite(highest)) bounds.push_back(fmt::format("at most {}", highest));
  return join(bounds, " and ");
}

std::string Key::lengths() const {
  const int fewest = length.value_or(1);
  const int most = longest.value_or(fewest);
  if (most == fewest) return std::to_string(fewest);
  return fmt::format("{} {} {}", fewest, most == fewest + 1 ? "or" : "to", most);
}

std::string describe(const Schema& schema) {
  std::vector<std::string> rows{"| key | values | default | meaning |", "|---|---|---|---|"};
  add_rows(rows, schema, "");
  return join(rows, "\n");
}

}  // namespace miniapp
