// Reads GeoTIFF and other binary grids through GDAL.

#include <cpl_string.h>
#include <dlfcn.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <numbers>
#include <utility>

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/formats.hpp"
#include "miniapp/detail/io/raster/units.hpp"

namespace miniapp::io {
namespace {

/// GDAL is loaded only when a file needs it: with the hundred libraries that it brings, linking it
/// would add 0.1 s to the start of every run.
template <class Function>
Function gdal_function(const char* name) {
  static void* const library = dlopen(MINIAPP_GDAL_LIBRARY, RTLD_LAZY);
  if (library == nullptr) throw RunError("GDAL cannot be loaded from " MINIAPP_GDAL_LIBRARY);
  void* function = dlsym(library, name);
  if (function == nullptr) throw RunError(dlerror());
  return reinterpret_cast<Function>(function);
}

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): only a macro gives both a name and its type.
#define GDAL(function) gdal_function<decltype(&(function))>(#function)

/// These formats hold their own values. Others, such as VRT and WMS, may send GDAL to a server.
constexpr auto drivers = std::to_array<const char*>(
    {"GTiff",    "HFA",  "EHdr",    "ENVI",     "SRTMHGT", "DTED", "BT",
     "GPKG",     "SAGA", "RST",     "RRASTER",  "GRIB",    "GTX",  "JP2OpenJPEG",
     "PCRaster", "ISCE", "ROI_PAC", "Terragen", "HF2",     "ACE2", nullptr});

/// While this exists, GDAL keeps its messages for us to report.
struct QuietGdal {
  QuietGdal() {
    GDAL(CPLPushErrorHandler)(GDAL(CPLQuietErrorHandler));
    GDAL(CPLErrorReset)();
  }
  QuietGdal(const QuietGdal&) = delete;
  QuietGdal& operator=(const QuietGdal&) = delete;
  ~QuietGdal() { pop_(); }

  [[noreturn]] static void refuse(const std::string& name) {
    throw InputError(
        {name}, fmt::format("is damaged or cut short; GDAL says: {}", GDAL(CPLGetLastErrorMsg)()));
  }

private:
  decltype(&CPLPopErrorHandler) pop_ = GDAL(CPLPopErrorHandler);
};

using Dataset = std::shared_ptr<void>;

class GdalRaster : public Raster {
public:
  GdalRaster(const std::string& name, const Lattice& lattice, const Order& order, Dataset dataset)
      : Raster(name, lattice, order),
        dataset_(std::move(dataset)),
        band_(GDAL(GDALGetRasterBand)(dataset_.get(), 1)),
        scale_(GDAL(GDALGetRasterScale)(band_, nullptr)),
        offset_(GDAL(GDALGetRasterOffset)(band_, nullptr)) {
    const std::string unit = lower_case(GDAL(GDALGetRasterUnitType)(band_));
    if (!unit.empty())
      metres_upward_ = require_height_unit(unit, "the band", {name}).metres_upward();
    int has_marker = 0;
    const double marker = GDAL(GDALGetRasterNoDataValue)(band_, &has_marker);
    if (has_marker != 0) missing_ = height_or_blank(marker);
    // A file that is cut short is refused now, whichever part of it is wanted.
    const Extent shape = stored_shape();
    std::ignore = read_packed({shape.x - 1, shape.x, shape.y - 1, shape.y});
  }

private:
  [[nodiscard]] std::vector<float> read_packed(const Box& part) const {
    const QuietGdal quiet;
    std::vector<float> values(part.cells());
    const auto width = static_cast<int>(part.width());
    const auto height = static_cast<int>(part.height());
    const CPLErr status =
        GDAL(GDALRasterIO)(band_, GF_Read, static_cast<int>(part.x0), static_cast<int>(part.y0),
                           width, height, values.data(), width, height, GDT_Float32, 0, 0);
    if (status != CE_None) QuietGdal::refuse(name());
    return values;
  }

  [[nodiscard]] std::vector<float> read_stored(const Box& part) const override {
    std::vector<float> values = read_packed(part);
    for (float& value : values) {
      // A double-precision marker may overflow single precision.
      const bool is_missing = height_or_blank(value) == missing_ ||
                              (std::isnan(value) && std::isnan(missing_)) ||
                              (std::isinf(value) && missing_ == blank);
      value = is_missing ? blank : height_or_blank(metres_upward_ * (value * scale_ + offset_));
    }
    return values;
  }

  Dataset dataset_;
  GDALRasterBandH band_;
  double scale_;
  double offset_;
  double metres_upward_ = 1;
  float missing_ = blank;
};

/// A file that declares no reference system, or only a local one, is taken to be in degrees.
void require_degrees(const Dataset& dataset, const std::array<double, 6>& transform,
                     const std::string& name) {
  OGRSpatialReferenceH system = GDAL(GDALGetSpatialRef)(dataset.get());
  const bool is_in_degrees =
      system == nullptr || GDAL(OSRIsLocal)(system) != 0 ||
      (GDAL(OSRIsGeographic)(system) != 0 && GDAL(OSRIsDerivedGeographic)(system) == 0 &&
       GDAL(OSRGetPrimeMeridian)(system, nullptr) == 0 &&
       std::abs(GDAL(OSRGetAngularUnits)(system, nullptr) * 180 / std::numbers::pi - 1) < 1e-6);
  if (is_in_degrees && transform[2] == 0 && transform[4] == 0) return;
  throw InputError(
      {name},
      fmt::format(
          "is {}; a grid must be in degrees of true longitude and latitude, so resample it, "
          "for example with gdalwarp -t_srs EPSG:4326",
          is_in_degrees ? "rotated"
                        : fmt::format("in the system '{:.60}'", GDAL(OSRGetName)(system))));
}

/// A file that declares no reference system is taken to be in metres.
void require_plane(const Dataset& dataset, const std::array<double, 6>& transform,
                   const std::string& name) {
  if (transform[2] != 0 || transform[4] != 0) {
    throw InputError({name}, "is rotated; resample it, for example with gdalwarp");
  }
  OGRSpatialReferenceH system = GDAL(GDALGetSpatialRef)(dataset.get());
  if (system == nullptr ||
      (GDAL(OSRIsGeographic)(system) == 0 && GDAL(OSRGetLinearUnits)(system, nullptr) == 1))
    return;
  throw InputError({name},
                   fmt::format("is in the system '{:.60}', but a Cartesian grid must be in metres",
                               GDAL(OSRGetName)(system)));
}

/// A header or a world file beside the grid is an input too.
void note_files(const Dataset& dataset) {
  char** files = GDAL(GDALGetFileList)(dataset.get());
  for (int k = 1; k < GDAL(CSLCount)(files); ++k) note_file_read({files[k]});
  GDAL(CSLDestroy)(files);
}

}  // namespace

std::unique_ptr<Raster> open_with_gdal(const std::string& path, Coordinates coordinates) {
  // GDAL gives some names a meaning of their own, but not the absolute one of an existing file.
  std::error_code error;
  const std::string file = std::filesystem::absolute(path, error).string();
  if (!std::filesystem::is_regular_file(file, error)) return nullptr;
  const QuietGdal quiet;
  GDAL(GDALAllRegister)();
  void* handle = GDAL(GDALOpenEx)(file.c_str(), GDAL_OF_RASTER, drivers.data(), nullptr, nullptr);
  if (handle == nullptr && GDAL(CPLGetLastErrorType)() == CE_Failure) QuietGdal::refuse(path);
  if (handle == nullptr) return nullptr;
  const Dataset dataset(handle, GDAL(GDALClose));
  if (const int bands = GDAL(GDALGetRasterCount)(handle); bands != 1) {
    throw InputError({path}, fmt::format("has {} bands, where heights have one; if it is no "
                                         "picture, choose one with gdal_translate -b",
                                         bands));
  }
  std::array<double, 6> transform{};
  if (GDAL(GDALGetGeoTransform)(handle, transform.data()) != CE_None) {
    throw InputError({path}, "does not say where on the Earth it lies");
  }
  (coordinates == Coordinates::geographic ? require_degrees : require_plane)(dataset, transform,
                                                                             path);
  note_files(dataset);
  const Extent nodes =
      checked_shape(GDAL(GDALGetRasterXSize)(handle), GDAL(GDALGetRasterYSize)(handle), {path});
  // The transform places the pixels' corners, and the nodes are their centres.
  const auto least = [](double corner, double step, Index count) {
    return without_rounding(corner + step * (step > 0 ? 0.5 : static_cast<double>(count) - 0.5));
  };
  const Lattice lattice{
      nodes, least(transform[0], transform[1], nodes.x), least(transform[3], transform[5], nodes.y),
      without_rounding(std::abs(transform[1])), without_rounding(std::abs(transform[5]))};
  return std::make_unique<GdalRaster>(path, lattice,
                                      Raster::Order{transform[1] < 0, transform[5] < 0}, dataset);
}

bool has_gdal() { return true; }

}  // namespace miniapp::io
