#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "miniapp/detail/io/raster/netcdf_file.hpp"

namespace miniapp::io {

/// What an array's stored numbers stand for, by the attribute conventions of the netCDF User's
/// Guide and of CF (sections 2.5.1 and 8.1): their sign, the missing ones, and their packing.
class NetcdfEncoding {
public:
  NetcdfEncoding(const NetcdfFile& file, const NetcdfFile::Array& array);

  /// Returns nothing for a missing value.
  [[nodiscard]] std::optional<double> decode(double stored) const {
    const double packed = with_sign(stored);
    for (const double marker : missing_) {
      if (packed == marker || (std::isnan(packed) && std::isnan(marker))) return std::nullopt;
    }
    const double value = unpack(stored);
    if (valid_packed_.excludes(packed) || valid_unpacked_.excludes(value)) return std::nullopt;
    return value;
  }
  /// Unpacks a value, whether it is missing or not.
  [[nodiscard]] double unpack(double stored) const { return with_sign(stored) * scale_ + offset_; }

private:
  struct Range {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();

    [[nodiscard]] bool excludes(double value) const { return value < lowest || value > highest; }
  };

  void read_missing_values(const NetcdfFile& file, const NetcdfFile::Array& array);
  void read_valid_range(const NetcdfFile& file, const NetcdfFile::Array& array);
  [[nodiscard]] double with_sign(double stored) const {
    return stored < 0 ? stored + modulus_ : stored;
  }
  /// An attribute's values, in the form in which they compare with the array's.
  [[nodiscard]] std::vector<double> comparable(const NetcdfFile::Numbers& attribute) const;

  NetcdfFile::Type type_;
  /// 2^bits if `_Unsigned` says that a signed type holds unsigned numbers, and otherwise 0.
  double modulus_ = 0;
  double scale_;
  double offset_;
  std::vector<double> missing_;
  Range valid_packed_;
  Range valid_unpacked_;
};

}  // namespace miniapp::io
