#include "miniapp/detail/app/output/gather.hpp"

#include <algorithm>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/plugin/check_axes.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp::app {
namespace {

template <class T>
void copy_rows(const Slab& slab, double* values) {
  for (Index row = 0; row < slab.box.height(); ++row) {
    values =
        std::copy_n(static_cast<const T*>(slab.first) + row * slab.pitch, slab.box.width(), values);
  }
}

/// This rank's values, with no gaps between the rows.
std::vector<double> own_values(const Variable& variable) {
  std::vector<double> values(variable.slab.box.cells());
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
  const std::vector<Box> boxes = comm.gather(std::vector{variable.slab.box});
  const std::vector<double> pieces = comm.gather(own_values(variable));
  GatheredVariable whole{io::shape_of(variable), {}};
  if (comm.is_root()) whole.values.resize(box_of(whole.shape).cells());
  const double* next = pieces.data();
  for (const Box& box : boxes) {
    if (box.empty()) continue;
    for (Index y = box.y0; y < box.y1; ++y, next += box.width()) {
      std::copy_n(next, box.width(), &whole.values[y * whole.shape.x + box.x0]);
    }
  }
  return whole;
}

}  // namespace miniapp::app
