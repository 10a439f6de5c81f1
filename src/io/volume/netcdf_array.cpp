#include <limits>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/netcdf_encoding.hpp"
#include "miniapp/detail/io/raster/raster.hpp"
#include "miniapp/detail/io/volume/stored_array.hpp"

namespace miniapp::io {
namespace {

const NetcdfFile::Array& require_array(const NetcdfFile& file, const std::string& variable) {
  if (const NetcdfFile::Array* array = file.find(variable)) return *array;
  std::vector<std::string> known;
  for (const NetcdfFile::Array& array : file.arrays()) known.push_back(array.name);
  refuse_unknown_variable(file.name(), variable, known);
}

std::string axis_of(const std::string& dimension) {
  std::string name = lower_case(dimension);
  if (name == "lon" || name == "longitude") return "x";
  if (name == "lat" || name == "latitude") return "y";
  return name;
}

class NetcdfArray : public StoredArray {
public:
  NetcdfArray(const std::filesystem::path& path, const std::filesystem::path& variable)
      : mapped_(path),
        file_(mapped_.bytes(), path.string(), variable.relative_path().parent_path().string()),
        array_(require_array(file_, variable.filename().string())),
        encoding_(file_, array_) {
    file_.cache_chunks(array_);
  }

  [[nodiscard]] std::vector<Dimension> dimensions() const override {
    std::vector<Dimension> all;
    all.reserve(array_.dimensions.size());
    for (const auto& [name, size] : array_.dimensions) {
      all.push_back({size, axis_of(name), size > 1 && falls(name, size)});
    }
    return all;
  }

  [[nodiscard]] std::vector<double> read(const std::vector<std::size_t>& start,
                                         const std::vector<std::size_t>& count) const override {
    std::vector<double> values = file_.read(array_, start, count);
    for (double& value : values) {
      value = encoding_.decode(value).value_or(std::numeric_limits<double>::quiet_NaN());
    }
    return values;
  }

private:
  [[nodiscard]] bool falls(const std::string& dimension, Index size) const {
    const NetcdfFile::Array* coordinates = file_.find(dimension);
    if (coordinates == nullptr || coordinates->dimensions.size() != 1) return false;
    const NetcdfEncoding encoding(file_, *coordinates);
    const auto at = [&](std::size_t k) {
      return encoding.unpack(file_.read(*coordinates, {k}, {1})[0]);
    };
    return at(size - 1) < at(0);
  }

  MappedFile mapped_;
  NetcdfFile file_;
  NetcdfFile::Array array_;
  NetcdfEncoding encoding_;
};

}  // namespace

bool has_netcdf() { return true; }

std::unique_ptr<StoredArray> open_netcdf_array(const std::filesystem::path& path,
                                               const std::string& variable) {
  return std::make_unique<NetcdfArray>(path, variable);
}

}  // namespace miniapp::io
