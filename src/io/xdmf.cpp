#include "miniapp/detail/io/xdmf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "miniapp/detail/io/hdf5/variable_file.hpp"

namespace miniapp::io {
namespace {

constexpr const char* xdmf_head = R"(<?xml version="1.0"?>
<Xdmf Version="2.0">
  <Domain>
    <Grid Name="series" GridType="Collection" CollectionType="Temporal">
)";
constexpr const char* xdmf_tail = R"(    </Grid>
  </Domain>
</Xdmf>
)";

bool lies_on_mesh(const Variable& variable) {
  return variable.axes.size() == 2 && variable.axes[0].edge && variable.axes[1].edge;
}

std::string data_item(const Frame& frame, const std::string& dataset, const std::string& shape,
                      Slab::Type type) {
  return fmt::format(
      R"(<DataItem Format="HDF" NumberType="{}" Precision="{}" Dimensions="{}">{}:/{}</DataItem>)",
      type == Slab::Type::int64 ? "Int" : "Float", type == Slab::Type::float32 ? 4 : 8, shape,
      frame.file_name, dataset);
}

std::string grid(const Frame& frame, const std::vector<Variable>& variables, const Axis& y,
                 const Axis& x) {
  const auto edges = [&](const Axis& axis) {
    return data_item(frame, edge_name(axis), std::to_string(axis.size + 1), Slab::Type::float64);
  };
  std::string text = fmt::format(R"(      <Grid Name="mesh" GridType="Uniform">
        <Time Value="{}"/>
        <Topology TopologyType="2DRectMesh" Dimensions="{} {}"/>
        <Geometry GeometryType="VXVY">
          {}
          {}
        </Geometry>
)",
                                 frame.time, y.size + 1, x.size + 1, edges(x), edges(y));
  for (const Variable& variable : variables) {
    if (!lies_on_mesh(variable)) continue;
    text += fmt::format(
        R"(        <Attribute Name="{}" AttributeType="Scalar" Center="Cell">
          {}
        </Attribute>
)",
        variable.name,
        data_item(frame, variable.name, fmt::format("{} {}", y.size, x.size), variable.slab.type));
  }
  return text + "      </Grid>\n";
}

}  // namespace

XdmfSeries::XdmfSeries(const std::filesystem::path& path) : file_(path, xdmf_head, xdmf_tail) {}

void XdmfSeries::add(const std::vector<Variable>& variables, const std::vector<Frame>& frames) {
  const auto first = std::find_if(variables.begin(), variables.end(), lies_on_mesh);
  if (first == variables.end() || frames.empty()) return;
  std::string grids;
  for (const Frame& frame : frames) grids += grid(frame, variables, first->axes[0], first->axes[1]);
  file_.append(grids);
}

bool is_xdmf_series(const std::filesystem::path& path) {
  std::string start(std::string_view(xdmf_head).size(), ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == xdmf_head;
}

}  // namespace miniapp::io
