#include "miniapp/detail/app/output/gather.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/plugin/check_axes.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/host_array.hpp"

namespace miniapp::app {
namespace {

template <class T>
void copy_rows(const Slab& slab, double* values) {
  for_each_row(slab.cells(), [&](Index y, Index z) {
    const auto* row = static_cast<const T*>(slab.address_of(slab.box.x0, y, z));
    values = std::copy_n(row, slab.box.width(), values);
  });
}

/// This rank's values, with no gaps between the rows.
std::vector<double> own_values(const Variable& variable) {
  std::vector<double> values(variable.slab.cells().cells());
  if (values.empty()) return values;
  if (variable.make_rows) {
    variable.make_rows(variable.slab.box, values.data());
    return values;
  }
  io::HostCopy copy(variable.slab);
  const Slab slab = copy.slab();
  if (slab.type == Slab::Type::float32) copy_rows<float>(slab, values.data());
  if (slab.type == Slab::Type::float64) copy_rows<double>(slab, values.data());
  if (slab.type == Slab::Type::int64) copy_rows<Index>(slab, values.data());
  return values;
}

const Variable& find_variable(const std::vector<Variable>& variables, const std::string& name) {
  std::vector<std::string> names;
  for (const Variable& variable : variables) {
    if (variable.name == name) return variable;
    names.push_back(variable.name);
  }
  throw InputError({}, fmt::format("the run has no variable '{}'; it has {}", name,
                                   names.empty() ? "none" : join(names)));
}

}  // namespace

GatheredVariable gather_variable(const std::vector<Variable>& variables, const std::string& name,
                                 const Communicator& comm) {
  const Variable& variable = find_variable(variables, name);
  check_axes({variable}, {}, comm);
  const Extent3 shape = io::shape_of(variable);
  HostArray<double, 3> mine{variable.slab.cells(), own_values(variable)};
  return {from_3d<2>(shape), gather(comm, std::move(mine), box_of(shape)).values, shape.z};
}

}  // namespace miniapp::app
