#include "miniapp/detail/core/case/setting.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {
namespace {

std::vector<std::string_view> steps_of(std::string_view path) {
  std::vector<std::string_view> steps = split_words(path, ".[]");
  for (std::string_view& step : steps) step = trimmed(step);
  return steps;
}

template <class MaybeConstSetting>
MaybeConstSetting* child_of(MaybeConstSetting& parent, std::string_view name) {
  auto& children = parent.children;
  if (parent.kind == Setting::Kind::list) {
    const Index item = parse_integer(name).value_or(-1);
    return item >= 0 && item < std::ssize(children) ? &children[item] : nullptr;
  }
  const auto found = std::find_if(children.begin(), children.end(),
                                  [&](const Setting& child) { return child.name == name; });
  return found == children.end() ? nullptr : &*found;
}

}  // namespace

Setting Setting::value(std::string text, const Origin& origin) {
  return {.kind = Kind::value, .text = std::move(text), .origin = origin};
}

Setting Setting::list(const std::vector<std::string>& texts, const Origin& origin) {
  Setting list{.kind = Kind::list, .origin = origin};
  for (const std::string& text : texts) list.children.push_back(value(text, origin));
  return list;
}

const Setting* Setting::find(std::string_view path) const {
  const Setting* node = this;
  for (const std::string_view step : steps_of(path)) {
    node = child_of(*node, step);
    if (node == nullptr) break;
  }
  return node;
}

Setting& Setting::reach(std::string_view path, const Origin& new_origin) {
  const std::vector<std::string_view> steps = steps_of(path);
  constexpr std::size_t most_steps = 16;
  if (steps.empty() || steps.size() > most_steps) {
    throw InputError(new_origin, fmt::format("'{:.60}' is not a key", path));
  }
  Setting* node = this;
  for (const std::string_view step : steps) {
    Setting* child = child_of(*node, step);
    if (child == nullptr && node->kind != Kind::section) {
      throw InputError(new_origin, fmt::format("{}: {} has no part '{}'", path, node->name, step));
    }
    node = child != nullptr ? child
                            : &node->children.emplace_back(
                                  Setting{.name = std::string(step), .origin = new_origin});
  }
  return *node;
}

Setting& Setting::set(std::string_view path, Setting setting) {
  Setting& place = reach(path, setting.origin);
  setting.name = place.name;
  return place = std::move(setting);
}

Setting& Setting::set(std::string_view path, std::string value_text, const Origin& value_origin) {
  return set(path, value(std::move(value_text), value_origin));
}

template <int D>
Setting& Setting::set(std::string_view path, const ExtentOf<D>& cells) {
  std::vector<std::string> sizes(D);
  for (int axis = 0; axis < D; ++axis) sizes[axis] = std::to_string(cells[axis]);
  return set(path, list(sizes, origin));
}

template Setting& Setting::set(std::string_view, const Extent&);
template Setting& Setting::set(std::string_view, const Extent3&);

Setting& Setting::append(std::string_view path, const Origin& item_origin) {
  Setting& items = reach(path, item_origin);
  items.kind = Kind::list;
  return items.children.emplace_back(Setting{.origin = item_origin});
}

}  // namespace miniapp
