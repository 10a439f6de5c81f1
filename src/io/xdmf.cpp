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

/// Variables that share their axes.
using Mesh = std::vector<const Variable*>;

/// The meshes among the variables. Where some are 3-D, the others are left out.
std::vector<Mesh> meshes_of(const std::vector<Variable>& variables) {
  const auto has_edges = [](const Axis& axis) { return static_cast<bool>(axis.edge); };
  for (const std::size_t dimensions : {3, 2}) {
    std::vector<Mesh> meshes;
    for (const Variable& variable : variables) {
      const std::vector<Axis>& axes = variable.axes;
      if (axes.size() != dimensions || !std::ranges::all_of(axes, has_edges)) continue;
      const auto known = std::ranges::find_if(meshes, [&](const Mesh& mesh) {
        return std::ranges::equal(mesh.front()->axes, axes, {}, &Axis::name, &Axis::name);
      });
      (known == meshes.end() ? meshes.emplace_back() : *known).push_back(&variable);
    }
    if (!meshes.empty()) return meshes;
  }
  return {};
}

/// The sizes of the axes, each with `extra` added.
std::string shape_text(const std::vector<Axis>& axes, Index extra) {
  std::string text;
  for (const Axis& axis : axes) {
    text += fmt::format("{}{}", text.empty() ? "" : " ", axis.size + extra);
  }
  return text;
}

std::string data_item(const Frame& frame, const std::string& dataset, const std::string& shape,
                      Slab::Type type) {
  return fmt::format(
      R"(<DataItem Format="HDF" NumberType="{}" Precision="{}" Dimensions="{}">{}:/{}</DataItem>)",
      type == Slab::Type::int64 ? "Int" : "Float", type == Slab::Type::float32 ? 4 : 8, shape,
      frame.file_name, dataset);
}

std::string grid(const Frame& frame, const Mesh& mesh, const std::string& name) {
  const std::vector<Axis>& axes = mesh.front()->axes;
  std::string text = fmt::format(R"(      <Grid Name="{}" GridType="Uniform">
        <Time Value="{}"/>
        <Topology TopologyType="{}DRectMesh" Dimensions="{}"/>
        <Geometry GeometryType="{}">
)",
                                 name, frame.time, axes.size(), shape_text(axes, 1),
                                 axes.size() == 3 ? "VXVYVZ" : "VXVY");
  for (const Axis& axis : std::vector(axes.rbegin(), axes.rend())) {
    text += fmt::format("          {}\n", data_item(frame, edge_name(axis), shape_text({axis}, 1),
                                                    Slab::Type::float64));
  }
  text += "        </Geometry>\n";
  for (const Variable* variable : mesh) {
    text += fmt::format(
        R"(        <Attribute Name="{}" AttributeType="Scalar" Center="Cell">
          {}
        </Attribute>
)",
        variable->name, data_item(frame, variable->name, shape_text(axes, 0), variable->slab.type));
  }
  return text + "      </Grid>\n";
}

/// Several meshes become the blocks of a collection, each named after its first variable.
std::string grids(const Frame& frame, const std::vector<Mesh>& meshes) {
  if (meshes.size() == 1) return grid(frame, meshes.front(), "mesh");
  std::string text = fmt::format(
      R"(      <Grid Name="meshes" GridType="Collection" CollectionType="Spatial">
        <Time Value="{}"/>
)",
      frame.time);
  for (const Mesh& mesh : meshes) text += grid(frame, mesh, mesh.front()->name);
  return text + "      </Grid>\n";
}

}  // namespace

XdmfSeries::XdmfSeries(const std::filesystem::path& path) : file_(path, xdmf_head, xdmf_tail) {}

void XdmfSeries::add(const std::vector<Variable>& variables, const std::vector<Frame>& frames) {
  const std::vector<Mesh> meshes = meshes_of(variables);
  if (meshes.empty() || frames.empty()) return;
  std::string text;
  for (const Frame& frame : frames) text += grids(frame, meshes);
  file_.append(text);
}

bool is_xdmf_series(const std::filesystem::path& path) {
  std::string start(std::string_view(xdmf_head).size(), ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == xdmf_head;
}

}  // namespace miniapp::io
