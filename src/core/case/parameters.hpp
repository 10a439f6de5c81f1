#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "miniapp/detail/core/case/setting.hpp"
#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

/// A case that has passed its schema, with the defaults filled in.
class Parameters {
public:
  explicit Parameters(Setting checked) : tree_(std::move(checked)) {}

  /// It is false only for an optional key that the case leaves out.
  [[nodiscard]] bool has(std::string_view key) const { return tree_.find(key) != nullptr; }

  [[nodiscard]] Index integer(std::string_view key) const;
  [[nodiscard]] double real(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] const std::string& text(std::string_view key) const { return at(key).text; }
  [[nodiscard]] std::filesystem::path path(std::string_view key) const { return text(key); }

  [[nodiscard]] std::vector<Index> integers(std::string_view key) const;
  [[nodiscard]] std::vector<double> reals(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  /// Reads a list of two integers.
  [[nodiscard]] Extent extent(std::string_view key) const;
  /// Reads an integer for each of D axes, and refuses a list of another length.
  template <int D>
  [[nodiscard]] ExtentOf<D> extent(std::string_view key) const;
  /// It is 3 if `mesh.cells` has three numbers, and otherwise 2.
  [[nodiscard]] int dimensions() const;
  /// The result is empty if the case leaves the list out.
  [[nodiscard]] std::vector<Parameters> records(std::string_view key) const;

  /// Where the key was written; for a default, where the case or the record starts.
  [[nodiscard]] const Origin& origin(std::string_view key = {}) const;
  /// Throws an InputError at the key, for faults that the schema cannot see.
  [[noreturn]] void refuse(std::string_view key, const std::string& reason) const;

  [[nodiscard]] const Setting& tree() const { return tree_; }

private:
  [[nodiscard]] const Setting& at(std::string_view key) const;

  Setting tree_;
};

}  // namespace miniapp
