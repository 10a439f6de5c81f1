#pragma once

#include <array>
#include <vector>

#include "core/field.hpp"
#include "core/loop.hpp"

namespace miniapp::halo {

/// A rectangle to copy. At the end that is a message buffer, x and y are unused.
struct Patch {
  Box from;
  Box to;
  Index first_cell = 0;  ///< The cells of all patches before this one.
};

/// The end of a copy that lies in fields.
template <class T, int MostFields>
struct InFields {
  InFields() = default;
  explicit InFields(const std::vector<Field<T>>& fields) {
    for (std::size_t k = 0; k < fields.size(); ++k) {
      origins.at(k) = fields[k].origin();
      pitches.at(k) = fields[k].pitch();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int field, const Box& box, Index /*first_cell*/,
                                            Index i, Index j) const {
    return origins[field][(box.y0 + j) * pitches[field] + box.x0 + i];
  }

  std::array<T*, MostFields> origins{};
  std::array<Index, MostFields> pitches{};
};

/// The end of a copy that lies in a message buffer: patch by patch, and within it field by field.
template <class T>
struct InBuffer {
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int field, const Box& box, Index first_cell, Index i,
                                            Index j) const {
    return data[first_cell * fields + (field * box.height() + j) * box.width() + i];
  }

  T* data;
  int fields;
};

/// Rectangles that are copied together: on a GPU, in a single kernel.
class Patches {
public:
  Patches() = default;

  explicit Patches(std::vector<Patch> patches) : on_host_(std::move(patches)) {
    for (Patch& patch : on_host_) {
      patch.first_cell = cells_;
      cells_ += patch.from.cells();
    }
    if constexpr (on_gpu) on_device_ = to_device("halo patches", on_host_);
  }

  [[nodiscard]] Index cells() const { return cells_; }

  template <class Source, class Target>
  void copy(const char* name, int fields, const Source& source, const Target& target) const {
#ifdef MINIAPP_GPU
    const Patch* patches = on_device_.data();
    const auto count = static_cast<int>(on_host_.size());
    for_each_index(
        name, cells_, KOKKOS_LAMBDA(Index cell) {
          int found = 0;
          for (int k = 1; k < count; ++k) found += patches[k].first_cell <= cell ? 1 : 0;
          const Patch patch = patches[found];
          const Index j = (cell - patch.first_cell) / patch.from.width();
          const Index i = cell - patch.first_cell - j * patch.from.width();
          for (int field = 0; field < fields; ++field) {
            target(field, patch.to, patch.first_cell, i, j) =
                source(field, patch.from, patch.first_cell, i, j);
          }
        });
#else
    for (const Patch& patch : on_host_) {
      for_each_index(name, patch.from.height(), [&](Index j) {
        for (int field = 0; field < fields; ++field) {
          const auto* from = &source(field, patch.from, patch.first_cell, 0, j);
          auto* to = &target(field, patch.to, patch.first_cell, 0, j);
          // Rows of a few cells are too short for a call of memmove.
          for (Index i = 0; i < patch.from.width(); ++i) to[i] = from[i];
        }
      });
    }
#endif
  }

private:
  std::vector<Patch> on_host_;
  Kokkos::View<Patch*, MemorySpace> on_device_;
  Index cells_ = 0;
};

}  // namespace miniapp::halo
