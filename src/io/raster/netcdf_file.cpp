#include "miniapp/detail/io/raster/netcdf_file.hpp"

#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <numeric>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::io {
namespace {

NetcdfFile::Type type_of(nc_type type) {
  switch (type) {
    case NC_BYTE: return {.bits = 8};
    case NC_SHORT: return {.bits = 16};
    case NC_INT: return {.bits = 32};
    case NC_INT64: return {.bits = 64};
    case NC_UBYTE: return {.bits = 8, .is_signed = false};
    case NC_USHORT: return {.bits = 16, .is_signed = false};
    case NC_UINT: return {.bits = 32, .is_signed = false};
    case NC_UINT64: return {.bits = 64, .is_signed = false};
    case NC_FLOAT: return {.bits = 32, .is_real = true};
    default: return {.bits = 64, .is_real = true};
  }
}

}  // namespace

NetcdfFile::NetcdfFile(std::string_view bytes, std::string name, const std::string& group)
    : name_(std::move(name)) {
  int id = 0;
  check(nc_open_mem("grid", NC_NOWRITE, bytes.size(), const_cast<char*>(bytes.data()), &id));
  const int root = id;
  const int status = group.empty() ? NC_NOERR : nc_inq_grp_full_ncid(root, group.c_str(), &id);
  id_.reset(new int(id), [root](const int* shown) {
    nc_close(root);
    delete shown;
  });
  check(status);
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
  nc_type type = NC_NAT;
  check(nc_inq_var(*id_, id, name, &type, &rank, nullptr, nullptr));
  Array array{id, name, type_of(type), {}};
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

std::string NetcdfFile::exact_text(int variable, const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(*id_, variable, attribute, &type, &length) != NC_NOERR) return {};
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(*id_, variable, attribute, value.data()));
  } else if (type == NC_STRING && length == 1) {
    char* held = nullptr;
    check(nc_get_att_string(*id_, variable, attribute, &held));
    if (held != nullptr) value = held;
    nc_free_string(1, &held);
  }
  return std::string(trimmed(value.substr(0, value.find('\0'))));
}

std::string NetcdfFile::text(const Array& array, const char* attribute) const {
  return lower_case(exact_text(array.id, attribute));
}

std::vector<std::string> NetcdfFile::references(const Array& array, const char* attribute) const {
  const std::string list = exact_text(array.id, attribute);
  const std::vector<std::string_view> names = split_words(list, " :,");
  return {names.begin(), names.end()};
}

std::string NetcdfFile::projection(const Array& array) const {
  const std::vector<std::string> names = references(array, "grid_mapping");
  int mapping = 0;
  if (names.empty() || nc_inq_varid(*id_, names[0].c_str(), &mapping) != NC_NOERR) return {};
  return lower_case(exact_text(mapping, "grid_mapping_name"));
}

NetcdfFile::Numbers NetcdfFile::numbers(const Array& array, const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(*id_, array.id, attribute, &type, &length) != NC_NOERR) return {};
  if (type != NC_CHAR && type != NC_STRING) {
    Numbers stored{type_of(type), std::vector<double>(length)};
    check(nc_get_att_double(*id_, array.id, attribute, stored.values.data()));
    return stored;
  }
  Numbers parsed{array.type, {}};
  const std::string list = text(array, attribute);
  for (const std::string_view word : split_words(list, " ,")) {
    const std::optional<double> value = parse_real(word);
    if (!value) {
      throw InputError({name_}, fmt::format("{}:{} must hold numbers, not '{:.60}'", array.name,
                                            attribute, list));
    }
    parsed.values.push_back(*value);
  }
  return parsed;
}

NetcdfFile::Numbers NetcdfFile::numbers(const Array& array, const char* attribute,
                                        std::size_t count) const {
  Numbers found = numbers(array, attribute);
  if (found.values.empty() || found.values.size() == count) return found;
  throw InputError({name_}, fmt::format("{}:{} must hold {} number(s), not {}", array.name,
                                        attribute, count, found.values.size()));
}

double NetcdfFile::number(const Array& array, const char* attribute, double otherwise) const {
  const std::vector<double> values = numbers(array, attribute, 1).values;
  return values.empty() ? otherwise : values[0];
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
