#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::io {

/// The calls of netCDF-C that a raster needs. The library is given bytes and never a path, so it
/// cannot take one for a URL. Its failures become InputErrors.
class NetcdfFile {
public:
  struct Dimension {
    std::string name;
    Index size = 0;
  };
  struct Type {
    int bits = 0;
    bool is_real = false;
    bool is_signed = true;

    bool operator==(const Type&) const = default;
  };
  struct Numbers {
    Type type;
    std::vector<double> values;
  };
  struct Array {
    int id = 0;
    std::string name;
    Type type;
    std::vector<Dimension> dimensions;
  };

  /// It shows the root of the file, or the group with this path.
  NetcdfFile(std::string_view bytes, std::string name, const std::string& group = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Lists the variables that hold numbers.
  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }
  [[nodiscard]] const Array* find(std::string_view array_name) const;

  /// Returns an attribute in lower case, or an empty text if there is none.
  [[nodiscard]] std::string text(const Array& array, const char* attribute) const;
  /// The names of the variables that an attribute refers to.
  [[nodiscard]] std::vector<std::string> references(const Array& array,
                                                    const char* attribute) const;
  /// The `grid_mapping_name` of the array's map projection; empty if it declares none.
  [[nodiscard]] std::string projection(const Array& array) const;
  /// A missing attribute has no values. Numbers that were stored as text are parsed.
  [[nodiscard]] Numbers numbers(const Array& array, const char* attribute) const;
  /// Refuses an attribute that has another count of values.
  [[nodiscard]] Numbers numbers(const Array& array, const char* attribute, std::size_t count) const;
  [[nodiscard]] double number(const Array& array, const char* attribute, double otherwise) const;

  [[nodiscard]] std::vector<double> read(const Array& array, const std::vector<std::size_t>& start,
                                         const std::vector<std::size_t>& count) const;
  /// Keeps unpacked chunks of the array, for reading it row by row.
  void cache_chunks(const Array& array) const;

private:
  void check(int status) const;
  [[nodiscard]] Array describe(int id) const;
  [[nodiscard]] std::string exact_text(int variable, const char* attribute) const;

  std::string name_;
  std::shared_ptr<const int> id_;
  std::vector<Array> arrays_;
};

}  // namespace miniapp::io
