#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

using Attributes = std::map<std::string, std::string>;

/// One dimension of a variable, with its coordinates. Variables share axes by name.
struct Axis {
  std::string name;
  std::string units;
  Index size = 0;
  std::function<double(Index)> centre;
  /// The lower edge of cell 0 … size. Only variables on two or three such axes are in XDMF.
  std::function<double(Index)> edge{};
  Attributes attributes{};
  /// None, or a name for each index, by which readers of the output can select it.
  std::vector<std::string> labels{};

  /// Equal cells, the first starting at `first_edge`.
  static Axis uniform(const std::string& name, const std::string& units, Index size,
                      double first_edge, double spacing) {
    return {name, units, size,
            [=](Index k) { return first_edge + spacing * (static_cast<double>(k) + 0.5); },
            [=](Index k) { return first_edge + spacing * static_cast<double>(k); }};
  }

  /// 0, 1, 2, …
  static Axis counting(const std::string& name, Index size) {
    return {name, "1", size, [](Index k) { return static_cast<double>(k); }};
  }

  /// Things with names, such as gauges.
  static Axis labelled(const std::string& name, const std::vector<std::string>& labels) {
    Axis axis = counting(name, static_cast<Index>(labels.size()));
    axis.labels = labels;
    return axis;
  }
};

/// The part of a global array that this rank holds. A 1-D array is a single row, and a 2-D one a
/// single plane.
struct Slab {
  enum class Type { float32, float64, int64 };
  enum class Memory { host, device };

  Box box;  ///< Of each plane, in global indices. Empty on a rank that has nothing to write.
  void* first = nullptr;
  Index pitch = 0;  ///< Elements from one row to the next.
  Type type = Type::float64;
  Memory memory = Memory::host;
  Index z0 = 0;  ///< It holds the planes [z0, z1).
  Index z1 = 1;
  Index plane_pitch = 0;  ///< Elements from one plane to the next.

  template <class T>
  static Slab of(const Box& box, T* first, Index pitch, Memory memory = Memory::host) {
    constexpr bool is_float = std::is_same_v<T, float>;
    constexpr bool is_double = std::is_same_v<T, double>;
    static_assert(is_float || is_double || std::is_same_v<T, Index>);
    constexpr Type other = is_double ? Type::float64 : Type::int64;
    return {box, first, pitch, is_float ? Type::float32 : other, memory};
  }

  template <class T>
  static Slab of(const Box3& cells, T* first, Index pitch, Index plane_pitch,
                 Memory memory = Memory::host) {
    Slab slab = of(cells.depth() > 0 ? from_3d<2>(cells) : Box{}, first, pitch, memory);
    slab.z0 = cells.z0;
    slab.z1 = cells.z1;
    slab.plane_pitch = plane_pitch;
    return slab;
  }

  /// A 1-D array of which every rank has a copy: only the root's is written.
  template <class T>
  static Slab replicated(std::vector<T>& values, bool is_root) {
    const auto count = static_cast<Index>(values.size());
    return of({0, is_root ? count : 0, 0, 1}, values.data(), count);
  }

  [[nodiscard]] std::size_t element_bytes() const { return type == Type::float32 ? 4 : 8; }
  [[nodiscard]] Box3 cells() const { return to_3d(box).with(2, z0, z1); }
  /// Where a cell lies, given in global indices.
  [[nodiscard]] void* address_of(Index x, Index y, Index z) const {
    const Index place = (z - z0) * plane_pitch + (y - box.y0) * pitch + x - box.x0;
    return static_cast<std::byte*>(first) + place * static_cast<Index>(element_bytes());
  }
  /// Those of its cells that lie in the region.
  [[nodiscard]] Slab clipped_to(const Box3& region) const {
    const Box3 part = cells().clipped_to(region);
    if (part.empty()) return {{}, nullptr, pitch, type, memory};
    void* start = address_of(part.x0, part.y0, part.z0);
    return {from_3d<2>(part), start, pitch, type, memory, part.z0, part.z1, plane_pitch};
  }
};

/// An array that a plug-in offers for output. It borrows the plug-in's memory.
struct Variable {
  /// The files that it goes into, as bits.
  enum Use : unsigned { result = 1, snapshot = 2, checkpoint = 4, output = result | snapshot };

  std::string name;
  std::string units;
  std::string description;
  std::vector<Axis> axes;  ///< One to three, the slowest first: (z, y, x).
  Slab slab;
  unsigned uses = output;
  Attributes attributes{};
  /// For a 1-D or 2-D result of doubles that is too large to hold: `slab.first` is null, and this
  /// fills whole rows of `slab.box`, about a megabyte at a time. It does not communicate.
  std::function<void(const Box& rows, double* values)> make_rows{};
  /// The name of a variable with the same axes and cells. Where that is NaN, as a depth is on land,
  /// this one has the fill value in netCDF files.
  std::string mask{};

  /// The size of the whole array, as its axes give it. Axes that it lacks count as 1.
  [[nodiscard]] Extent3 shape() const {
    Extent3 sizes{1, 1, 1};
    const auto count = static_cast<int>(axes.size());
    for (int axis = 0; axis < std::min(count, 3); ++axis) sizes[axis] = axes[count - 1 - axis].size;
    return sizes;
  }
};

}  // namespace miniapp
