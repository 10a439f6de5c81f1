#include "miniapp/detail/io/hdf5/hdf5.hpp"

#include <array>
#include <exception>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io::h5 {
namespace {

// HDF5 can crash when it shuts down after a failed write. It would do so at exit and, unless it has
// started before MPI, in MPI_Finalize.
[[maybe_unused]] const bool never_shuts_down = H5dont_atexit() >= 0 && H5open() >= 0;

/// The system's own words, if HDF5 quotes them.
std::string innermost_error() {
  std::string reason = "HDF5 gave no reason";
  const auto keep = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    constexpr std::string_view lead = "error message = '";
    std::string& kept = *static_cast<std::string*>(text) = error->desc;
    const std::size_t quote = kept.find(lead);
    if (quote == std::string::npos) return herr_t{H5_ITER_CONT};
    kept.erase(0, quote + lead.size());
    kept = kept.substr(0, kept.find('\''));
    return herr_t{H5_ITER_STOP};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &reason);
  return reason;
}

Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // The 1.8 format has checksums on its metadata, and room for a long case in an attribute.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  check(H5Pset_file_locking(access, /*use_file_locking=*/false, /*ignore_when_disabled=*/true));
  return access;
}

Handle access_to_write() {
  Handle access = file_access();
  // Otherwise an object left open would put off the closing, and with it any failure.
  check(H5Pset_fclose_degree(access, H5F_CLOSE_SEMI));
  return access;
}

/// Selects a box of a space, leaving out the slow axes that the space lacks.
void select(hid_t space, const Box3& box) {
  const auto slowest_first = [](Index z, Index y, Index x) {
    return std::array{static_cast<hsize_t>(z), static_cast<hsize_t>(y), static_cast<hsize_t>(x)};
  };
  const std::array start = slowest_first(box.z0, box.y0, box.x0);
  const std::array count = slowest_first(box.depth(), box.height(), box.width());
  const std::size_t first = 3 - check(H5Sget_simple_extent_ndims(space));
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start.at(first), nullptr, &count.at(first),
                            nullptr));
}

Handle open_scalar(hid_t object, const char* name) {
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw RunError(fmt::format("the attribute '{}' is not a single value", name));
  }
  return attribute;
}

}  // namespace

hid_t check(hid_t result) {
  if (result < 0) throw RunError(innermost_error());
  return result;
}

Handle::Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}

Handle::~Handle() {
  // After a failed write, HDF5 may not survive closing the object.
  if (id_ >= 0 && std::uncaught_exceptions() == 0) H5Idec_ref(id_);
}

void Handle::close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Handle create(const std::filesystem::path& path) {
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  // Readers then list the variables in the plug-in's order.
  check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access_to_write()));
}

Handle open_to_write(const std::filesystem::path& path) {
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, access_to_write()));
}

Handle open_to_read(const std::filesystem::path& path) {
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access()));
}

std::vector<std::string> member_names(hid_t group) {
  const auto keep = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* names) {
    static_cast<std::vector<std::string>*>(names)->emplace_back(name);
    return herr_t{0};
  };
  std::vector<std::string> names;
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names));
  return names;
}

hid_t type_of(Slab::Type type) {
  if (type == Slab::Type::int64) return H5T_NATIVE_INT64;
  return type == Slab::Type::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Handle space_of(const std::vector<hsize_t>& shape) {
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Extent3 extent_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  const hid_t dimensions = check(H5Sget_simple_extent_ndims(space));
  if (dimensions < 1 || dimensions > 3) throw RunError("a dataset is not 1-D, 2-D or 3-D");
  std::array<hsize_t, 3> shape{1, 1, 1};
  check(H5Sget_simple_extent_dims(space, &shape.at(3 - dimensions), nullptr));
  return {static_cast<Index>(shape[2]), static_cast<Index>(shape[1]), static_cast<Index>(shape[0])};
}

Slab::Type slab_type_of(hid_t dataset) {
  const Handle type(H5Dget_type(dataset));
  if (H5Tget_class(type) == H5T_INTEGER) return Slab::Type::int64;
  return H5Tget_size(type) == 4 ? Slab::Type::float32 : Slab::Type::float64;
}

void read(hid_t dataset, const Slab& slab) {
  if (slab.box.empty()) return;
  const Handle in_file(H5Dget_space(dataset));
  const Handle in_memory =
      space_of({static_cast<hsize_t>(slab.box.height()), static_cast<hsize_t>(slab.pitch)});
  select(in_memory, to_3d(slab.box.relative_to(slab.box)));
  for (Index z = slab.z0; z < slab.z1; ++z) {
    select(in_file, slab.cells().with(2, z, z + 1));
    check(H5Dread(dataset, type_of(slab.type), in_memory, in_file, H5P_DEFAULT,
                  slab.address_of(slab.box.x0, slab.box.y0, z)));
  }
}

void write_attributes(hid_t object, const Attributes& attributes) {
  const Handle scalar(H5Screate(H5S_SCALAR));
  for (const auto& [name, text] : attributes) {
    const Handle type(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, text.size() + 1));
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    const Handle attribute(
        H5Acreate2(object, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(attribute, type, text.c_str()));
  }
}

void write_number(hid_t object, const char* attribute_name, hid_t type, const void* value) {
  const Handle attribute(
      H5Acreate2(object, attribute_name, type, space_of({}), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

std::string read_text(hid_t object, const char* attribute_name) {
  const Handle attribute = open_scalar(object, attribute_name);
  const Handle type(H5Aget_type(attribute));
  std::vector<char> text(H5Tget_size(type) + 1);
  check(H5Aread(attribute, type, text.data()));
  return text.data();
}

Index read_integer(hid_t object, const char* attribute_name) {
  Index value = 0;
  check(H5Aread(open_scalar(object, attribute_name), H5T_NATIVE_INT64, &value));
  return value;
}

double read_real(hid_t object, const char* attribute_name) {
  double value = 0;
  check(H5Aread(open_scalar(object, attribute_name), H5T_NATIVE_DOUBLE, &value));
  return value;
}

}  // namespace miniapp::io::h5
