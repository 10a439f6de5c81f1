#include "miniapp/detail/io/raster/netcdf_encoding.hpp"

#include <netcdf.h>

#include <algorithm>
#include <cmath>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io {
namespace {

/// What stands where nothing was written. The User's Guide counts every value of a byte as data.
std::vector<double> default_fill(const NetcdfFile::Type& type) {
  if (type.is_real) return {NC_FILL_DOUBLE};
  const auto either = [&](auto if_signed, auto if_unsigned) {
    return std::vector{type.is_signed ? static_cast<double>(if_signed)
                                      : static_cast<double>(if_unsigned)};
  };
  switch (type.bits) {
    case 16: return either(NC_FILL_SHORT, NC_FILL_USHORT);
    case 32: return either(NC_FILL_INT, NC_FILL_UINT);
    case 64: return either(NC_FILL_INT64, NC_FILL_UINT64);
    default: return {};
  }
}

}  // namespace

NetcdfEncoding::NetcdfEncoding(const NetcdfFile& file, const NetcdfFile::Array& array)
    : type_(array.type),
      scale_(file.number(array, "scale_factor", 1)),
      offset_(file.number(array, "add_offset", 0)) {
  if (scale_ == 0 || !std::isfinite(scale_) || !std::isfinite(offset_)) {
    throw InputError({file.name()},
                     fmt::format("'{}' cannot be unpacked with a scale_factor of {} and an "
                                 "add_offset of {}",
                                 array.name, scale_, offset_));
  }
  if (!type_.is_real && file.text(array, "_Unsigned") == "true") modulus_ = std::exp2(type_.bits);
  read_missing_values(file, array);
  read_valid_range(file, array);
}

void NetcdfEncoding::read_missing_values(const NetcdfFile& file, const NetcdfFile::Array& array) {
  missing_ = comparable(file.numbers(array, "_FillValue"));
  if (missing_.empty()) {
    missing_ = default_fill({type_.bits, type_.is_real, type_.is_signed && modulus_ == 0});
  }
  const std::vector<double> listed = comparable(file.numbers(array, "missing_value"));
  missing_.insert(missing_.end(), listed.begin(), listed.end());
}

void NetcdfEncoding::read_valid_range(const NetcdfFile& file, const NetcdfFile::Array& array) {
  const auto narrow = [&](const char* name, bool has_lowest, bool has_highest) {
    const NetcdfFile::Numbers attribute =
        file.numbers(array, name, has_lowest && has_highest ? 2 : 1);
    if (attribute.values.empty()) return;
    const std::vector<double> limits = comparable(attribute);
    // Limits that are reals, on packed integers, apply after unpacking. Packing has then moved
    // the extreme values by up to half a step.
    const bool is_unpacked = attribute.type.is_real && !type_.is_real;
    Range& range = is_unpacked ? valid_unpacked_ : valid_packed_;
    const double rounding = is_unpacked ? std::abs(scale_) / 2 : 0;
    if (has_lowest) range.lowest = std::max(range.lowest, limits.front() - rounding);
    if (has_highest) range.highest = std::min(range.highest, limits.back() + rounding);
    if (range.lowest <= range.highest) return;
    throw InputError({file.name()}, fmt::format("{}:{} leaves no valid value", array.name, name));
  };
  narrow("valid_range", true, true);
  narrow("valid_min", true, false);
  narrow("valid_max", false, true);
}

std::vector<double> NetcdfEncoding::comparable(const NetcdfFile::Numbers& attribute) const {
  std::vector<double> values = attribute.values;
  for (double& value : values) {
    if (attribute.type == type_) value = with_sign(value);
    if (type_.is_real && type_.bits == 32) value = static_cast<float>(value);
  }
  return values;
}

}  // namespace miniapp::io
