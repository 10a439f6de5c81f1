#pragma once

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
  /// The lower edge of cell 0 … size. Only variables on two axes with edges are meshes in XDMF.
  std::function<double(Index)> edge{};
  Attributes attributes{};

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
};

/// The part of a global array that this rank holds. A 1-D array is a single row.
struct Slab {
  enum class Type { float32, float64, int64 };
  enum class Memory { host, device };

  Box box;  ///< In global indices. Empty on a rank that has nothing to write.
  void* first = nullptr;
  Index pitch = 0;  ///< Elements from one row to the next.
  Type type = Type::float64;
  Memory memory = Memory::host;

  template <class T>
  static Slab of(const Box& box, T* first, Index pitch, Memory memory = Memory::host) {
    constexpr bool is_float = std::is_same_v<T, float>;
    constexpr bool is_double = std::is_same_v<T, double>;
    static_assert(is_float || is_double || std::is_same_v<T, Index>);
    constexpr Type other = is_double ? Type::float64 : Type::int64;
    return {box, first, pitch, is_float ? Type::float32 : other, memory};
  }

  /// A 1-D array of which every rank has a copy: only the root's is written.
  template <class T>
  static Slab replicated(std::vector<T>& values, bool is_root) {
    const auto count = static_cast<Index>(values.size());
    return of({0, is_root ? count : 0, 0, 1}, values.data(), count);
  }

  [[nodiscard]] std::size_t element_bytes() const { return type == Type::float32 ? 4 : 8; }
};

/// An array that a plug-in offers for output. It borrows the plug-in's memory.
struct Variable {
  /// The files that it goes into, as bits.
  enum Use : unsigned { result = 1, snapshot = 2, checkpoint = 4, output = result | snapshot };

  std::string name;
  std::string units;
  std::string description;
  std::vector<Axis> axes;  ///< One or two, the slowest first: (y, x).
  Slab slab;
  unsigned uses = output;
  Attributes attributes{};
  /// For a result of doubles that is too large to hold: `slab.first` is null, and this fills whole
  /// rows of `slab.box`, about a megabyte at a time. It does not communicate.
  std::function<void(const Box& rows, double* values)> make_rows{};
};

}  // namespace miniapp
