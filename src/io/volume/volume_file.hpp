#pragma once

#include <array>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/io/host_array.hpp"

namespace miniapp::io {

class StoredArray;

/// The values that a volume may hold. NaN, infinity and missing values never pass.
struct VolumeBounds {
  double lowest = std::numeric_limits<double>::lowest();
  bool excludes_lowest = false;
};

/// An array of an HDF5 or netCDF file that has a value for each cell of a 2-D or 3-D mesh. Its
/// dimensions are (z, y, x), unless a netCDF file names them x, y and z in another order. Each rank
/// opens it for itself and reads only its own cells. It needs no Kokkos, and copies share the file.
class VolumeFile {
public:
  VolumeFile(const std::filesystem::path& path, std::string variable, VolumeBounds bounds = {});

  /// A 2-D array is one cell deep.
  [[nodiscard]] const Extent3& cells() const { return cells_; }
  /// Throws an InputError unless the array has this size.
  void require_cells(const Extent3& mesh, int dimensions) const;

  /// Returns a box of values, with x varying fastest. One out of bounds is an InputError.
  [[nodiscard]] std::vector<double> read(const Box3& box) const;

  /// Fills the owned cells of a field of doubles, and fails on all ranks together. It is
  /// collective.
  template <class Values, int D>
  void read_into(const Values& field, const DecompositionOf<D>& mesh) const {
    require_cells(to_3d(mesh.cells()), D);
    mesh.comm.share_failure([&] {
      for (const BoxOf<D>& band : bands_of(mesh.owned())) {
        copy_from_host(HostArray<double, D>{band, read(to_3d(band))}, field.slab(band));
      }
    });
  }

private:
  /// Where one of the mesh's axes is among the stored dimensions.
  struct Placement {
    /// It is −1 if the array lacks the axis.
    int dimension = -1;
    bool is_reversed = false;
  };

  void require_bounds(const Box3& box, const std::vector<double>& values) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  std::string file_name_;
  std::string variable_;
  VolumeBounds bounds_;
  std::shared_ptr<const StoredArray> array_;
  std::size_t stored_dimensions_ = 0;
  std::array<Placement, 3> axes_{};
  Extent3 cells_{1, 1, 1};
};

}  // namespace miniapp::io
