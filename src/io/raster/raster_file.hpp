#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/io/host_array.hpp"
#include "miniapp/detail/io/raster/window.hpp"

namespace miniapp::io {

/// An open raster file, and the nodes that are selected from it. Each rank opens it for itself. It
/// needs no Kokkos, so `plan` can open it to learn the mesh's size.
class RasterFile {
public:
  /// `variable` chooses among the arrays of a netCDF file.
  explicit RasterFile(const std::filesystem::path& path, const Selection& selection = {},
                      const std::string& variable = {},
                      Coordinates coordinates = Coordinates::geographic);

  [[nodiscard]] const Raster& raster() const { return *raster_; }
  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] const Lattice& lattice() const { return window_.lattice(); }

  /// The nodes of a box and of a halo around it, as far as the raster has them. Around the globe,
  /// it has the columns beyond the seam.
  [[nodiscard]] HostArray<float> read_around(const Box& owned, int halo) const;

  /// Gives each cell the value of the node with its indices. Ghost cells wrap around a periodic
  /// boundary, and repeat the nearest cell beyond any other. A blank node is an InputError on all
  /// ranks. It is collective.
  template <class T>
  void read_into(const Field<T>& field, const Decomposition& mesh) const {
    require_size(mesh.cells(), field.name());
    const Box cells = field.owned().empty() ? Box{} : field.owned().grown(field.halo());
    mesh.comm.share_failure([&] {
      for (const Box& band : bands_of(cells)) {
        const std::vector<float> values = read_extended(band, mesh.periodic).values;
        copy_from_host(HostArray<T>{band, {values.begin(), values.end()}}, field.slab(band));
      }
    });
  }

private:
  void require_size(const Extent& cells, const std::string& field) const;
  [[nodiscard]] HostArray<float> read_extended(const Box& cells, Periodicity periodic) const;

  MappedFile file_;
  std::unique_ptr<Raster> raster_;
  Window window_;
};

}  // namespace miniapp::io
