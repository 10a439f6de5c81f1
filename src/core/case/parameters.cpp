#include "miniapp/detail/core/case/parameters.hpp"

#include <stdexcept>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {
namespace {

template <class Convert>
auto converted_items(const Setting& list, Convert convert) {
  std::vector<decltype(convert(list))> items;
  items.reserve(list.children.size());
  for (const Setting& item : list.children) items.push_back(convert(item));
  return items;
}

Index to_integer(const Setting& value) {
  return require_integer(value.text, value.name, value.origin);
}

double to_real(const Setting& value) { return require_real(value.text, value.name, value.origin); }

}  // namespace

const Setting& Parameters::at(std::string_view key) const {
  const Setting* found = tree_.find(key);
  if (found == nullptr) throw std::logic_error(fmt::format("no parameter '{}'", key));
  return *found;
}

Index Parameters::integer(std::string_view key) const { return to_integer(at(key)); }
double Parameters::real(std::string_view key) const { return to_real(at(key)); }

std::vector<Index> Parameters::integers(std::string_view key) const {
  return converted_items(at(key), to_integer);
}

std::vector<double> Parameters::reals(std::string_view key) const {
  return converted_items(at(key), to_real);
}

std::vector<std::string> Parameters::texts(std::string_view key) const {
  return converted_items(at(key), [](const Setting& item) { return item.text; });
}

Extent Parameters::extent(std::string_view key) const {
  const std::vector<Index> pair = integers(key);
  return {pair.at(0), pair.at(1)};
}

template <int D>
ExtentOf<D> Parameters::extent(std::string_view key) const {
  const std::vector<Index> sizes = integers(key);
  if (sizes.size() != D) {
    refuse(key, fmt::format("takes {} values in a {}-D case, not {}", D, D, sizes.size()));
  }
  ExtentOf<D> extent;
  double product = 1;
  for (int axis = 0; axis < D; ++axis) {
    extent[axis] = sizes[axis];
    product *= static_cast<double>(sizes[axis]);
  }
  // Beyond this, a count of cells or of their bytes would overflow an Index.
  if (product > 5e17)
    refuse(key, fmt::format("comes to {:.3g} in all; at most 5e+17 fit", product));
  return extent;
}

template Extent Parameters::extent<2>(std::string_view) const;
template Extent3 Parameters::extent<3>(std::string_view) const;

int Parameters::dimensions() const {
  const Setting* cells = tree_.find("mesh.cells");
  return cells != nullptr && cells->children.size() == 3 ? 3 : 2;
}

std::vector<Parameters> Parameters::records(std::string_view key) const {
  if (!has(key)) return {};
  return converted_items(at(key), [](const Setting& item) { return Parameters(item); });
}

const Origin& Parameters::origin(std::string_view key) const {
  const Setting* found = tree_.find(key);
  return found != nullptr && !found->origin.source.empty() ? found->origin : tree_.origin;
}

void Parameters::refuse(std::string_view key, const std::string& reason) const {
  throw InputError(origin(key), fmt::format("{} {}", key, reason));
}

}  // namespace miniapp
