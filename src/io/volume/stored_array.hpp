#pragma once

// The readers behind `VolumeFile`.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::io {

/// An array of numbers, in the order in which a file holds it.
class StoredArray {
public:
  struct Dimension {
    Index size = 0;
    /// It is empty if the file gives none.
    std::string name{};
    bool has_falling_coordinates = false;
  };

  StoredArray() = default;
  StoredArray(const StoredArray&) = delete;
  StoredArray& operator=(const StoredArray&) = delete;
  virtual ~StoredArray() = default;

  /// The slowest comes first.
  [[nodiscard]] virtual std::vector<Dimension> dimensions() const = 0;
  /// Returns a hyperslab. A value that the file marks as missing is NaN.
  [[nodiscard]] virtual std::vector<double> read(const std::vector<std::size_t>& start,
                                                 const std::vector<std::size_t>& count) const = 0;
};

/// A netCDF-4 variable is an HDF5 dataset too; it is handed on to `open_netcdf_array`.
std::unique_ptr<StoredArray> open_hdf5_array(const std::filesystem::path& path,
                                             const std::string& variable);
std::unique_ptr<StoredArray> open_netcdf_array(const std::filesystem::path& path,
                                               const std::string& variable);

[[noreturn]] void refuse_unknown_variable(const std::filesystem::path& path,
                                          const std::string& variable,
                                          const std::vector<std::string>& known);

/// Tells whether this build reads netCDF.
bool has_netcdf();

}  // namespace miniapp::io
