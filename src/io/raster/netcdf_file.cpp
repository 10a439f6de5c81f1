#include "io/raster/netcdf_file.hpp"

#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <numeric>
#include <utility>

#include "core/text.hpp"

namespace miniapp::io {

NetcdfFile::NetcdfFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
  int id = 0;
  check(nc_open_mem("grid", NC_NOWRITE, bytes.size(), const_cast<char*>(bytes.data()), &id));
  id_.reset(new int(id), [](const int* open) {
    nc_close(*open);
    delete open;
  });
  int count = 0;
  check(nc_inq_nvars(id, &count));
  for (int array = 0; array < count; ++array) {
    nc_type type = NC_NAT;
    check(nc_inq_vartype(id, array, &type));
    if (type != NC_CHAR && type < NC_STRING) arrays_.push_back(describe(array));
  }
}

void NetcdfFile::check(int status) const {
  if (status == NC_NOERR) return;
  // The library's answer to a read past the end of the bytes.
  if (status == EPERM) throw InputError({name_}, "is cut short");
  throw InputError({name_}, fmt::format("is damaged or cut short ({})", nc_strerror(status)));
}

NetcdfFile::Array NetcdfFile::describe(int id) const {
  char name[NC_MAX_NAME + 1]{};
  int rank = 0;
  check(nc_inq_var(*id_, id, name, nullptr, &rank, nullptr, nullptr));
  Array array{id, name, {}};
  std::vector<int> dimensions(rank);
  check(nc_inq_vardimid(*id_, id, dimensions.data()));
  for (const int dimension : dimensions) {
    std::size_t size = 0;
    check(nc_inq_dim(*id_, dimension, name, &size));
    array.dimensions.push_back({name, static_cast<Index>(size)});
  }
  return array;
}

const NetcdfFile::Array* NetcdfFile::find(std::string_view array_name) const {
  const auto found = std::find_if(arrays_.begin(), arrays_.end(),
                                  [&](const Array& array) { return array.name == array_name; });
  return found == arrays_.end() ? nullptr : &*found;
}

std::string NetcdfFile::text(const Array& array, const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(*id_, array.id, attribute, &type, &length) != NC_NOERR) return {};
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(*id_, array.id, attribute, value.data()));
  } else if (type == NC_STRING && length == 1) {
    char* held = nullptr;
    check(nc_get_att_string(*id_, array.id, attribute, &held));
    if (held != nullptr) value = held;
    nc_free_string(1, &held);
  }
  return lower_case(value.substr(0, value.find('\0')));
}

std::optional<double> NetcdfFile::number(const Array& array, const char* attribute) const {
  std::size_t length = 0;
  double value = 0;
  const bool found = nc_inq_attlen(*id_, array.id, attribute, &length) == NC_NOERR && length == 1 &&
                     nc_get_att_double(*id_, array.id, attribute, &value) == NC_NOERR;
  return found ? std::optional(value) : std::nullopt;
}

std::optional<double> NetcdfFile::fill_value(const Array& array) const {
  if (const auto declared = number(array, "_FillValue")) return declared;
  nc_type type = NC_NAT;
  check(nc_inq_vartype(*id_, array.id, &type));
  switch (type) {
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_FLOAT:
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return std::nullopt;
  }
}

std::vector<double> NetcdfFile::read(const Array& array, const std::vector<std::size_t>& start,
                                     const std::vector<std::size_t>& count) const {
  std::vector<double> values(
      std::accumulate(count.begin(), count.end(), std::size_t{1}, std::multiplies()));
  check(nc_get_vara_double(*id_, array.id, start.data(), count.data(), values.data()));
  return values;
}

void NetcdfFile::cache_chunks(const Array& array) const {
  constexpr std::size_t bytes = std::size_t{256} << 20;
  constexpr std::size_t slots = 10007;
  // A classic file has no chunks, and refuses this.
  nc_set_var_chunk_cache(*id_, array.id, bytes, slots, /*preemption=*/1);
}

}  // namespace miniapp::io
