#include <array>
#include <functional>
#include <numeric>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"
#include "miniapp/detail/io/volume/stored_array.hpp"

namespace miniapp::io {
namespace {

/// HDF5's failures on an input file are the input's fault.
template <class Work>
auto blaming(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const RunError& error) {
    throw InputError({path.string()},
                     fmt::format("cannot be read as HDF5 or netCDF ({})", error.what()));
  }
}

h5::Handle open_dataset(hid_t file, const std::filesystem::path& path,
                        const std::string& variable) {
  // Compressed chunks are kept unpacked, since successive reads share them.
  constexpr std::size_t cache_bytes = std::size_t{256} << 20;
  constexpr std::size_t cache_slots = 10007;
  const h5::Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  h5::check(H5Pset_chunk_cache(access, cache_slots, cache_bytes, /*preemption=*/1));
  const hid_t id = H5Dopen2(file, variable.c_str(), access);
  if (id < 0) refuse_unknown_variable(path, variable, h5::member_names(file));
  return h5::Handle(id);
}

class Hdf5Array : public StoredArray {
public:
  Hdf5Array(std::filesystem::path path, const std::string& variable)
      : path_(std::move(path)),
        file_(h5::open_to_read(path_)),
        dataset_(open_dataset(file_, path_, variable)) {
    const H5T_class_t kind = H5Tget_class(h5::Handle(H5Dget_type(dataset_)));
    if (kind != H5T_FLOAT && kind != H5T_INTEGER) {
      throw InputError({path_.string()}, fmt::format("'{}' does not hold numbers", variable));
    }
    const h5::Handle storage(H5Dget_create_plist(dataset_));
    for (int k = 0; k < H5Pget_nfilters(storage); ++k) {
      std::array<char, 64> name{};
      const H5Z_filter_t filter =
          H5Pget_filter2(storage, k, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
      if (H5Zfilter_avail(filter) > 0) continue;
      throw InputError(
          {path_.string()},
          fmt::format(
              "'{}' is compressed with {}, which this HDF5 library lacks; save it with gzip",
              variable, name.data()));
    }
  }

  [[nodiscard]] bool has(const char* attribute) const { return H5Aexists(dataset_, attribute) > 0; }

  [[nodiscard]] std::vector<Dimension> dimensions() const override {
    const h5::Handle space(H5Dget_space(dataset_));
    std::vector<hsize_t> sizes(h5::check(H5Sget_simple_extent_ndims(space)));
    h5::check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
    std::vector<Dimension> all;
    all.reserve(sizes.size());
    for (const hsize_t size : sizes) all.push_back({static_cast<Index>(size)});
    return all;
  }

  [[nodiscard]] std::vector<double> read(const std::vector<std::size_t>& start,
                                         const std::vector<std::size_t>& count) const override {
    const std::vector<hsize_t> first(start.begin(), start.end());
    const std::vector<hsize_t> shape(count.begin(), count.end());
    std::vector<double> values(
        std::accumulate(count.begin(), count.end(), std::size_t{1}, std::multiplies()));
    blaming(path_, [&] {
      const h5::Handle space(H5Dget_space(dataset_));
      h5::check(
          H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, shape.data(), nullptr));
      h5::check(H5Dread(dataset_, H5T_NATIVE_DOUBLE, h5::space_of(shape), space, H5P_DEFAULT,
                        values.data()));
    });
    return values;
  }

private:
  std::filesystem::path path_;
  h5::Handle file_;
  h5::Handle dataset_;
};

}  // namespace

std::unique_ptr<StoredArray> open_hdf5_array(const std::filesystem::path& path,
                                             const std::string& variable) {
  auto array = blaming(path, [&] { return std::make_unique<Hdf5Array>(path, variable); });
  const bool is_packed = array->has("scale_factor") || array->has("add_offset");
  const bool follows_conventions =
      array->has("DIMENSION_LIST") || array->has("_FillValue") || array->has("missing_value");
  if (is_packed || (follows_conventions && has_netcdf())) return open_netcdf_array(path, variable);
  return array;
}

}  // namespace miniapp::io
