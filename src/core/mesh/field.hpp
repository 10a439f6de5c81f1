#pragma once

#include <cstdio>
#include <string>
#include <utility>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/mesh/field_layout.hpp"
#include "miniapp/detail/core/mesh/poison.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"

namespace miniapp {

/// A rank's cells of a 2-D array, with ghost cells around them, in device memory. It starts at
/// zero, but ghost cells that stand for other cells are to be filled before they are read.
/// Indices are local: owned cells run from (0, 0). Like a Kokkos view, copies share the data.
template <class T>
class Field {
public:
  Field() = default;

  Field(const std::string& name, const Decomposition& decomposition, int halo)
      : owned_(decomposition.owned()), halo_(halo) {
    const FieldLayout layout({owned_.width(), owned_.height()}, halo, sizeof(T));
    storage_ = Kokkos::View<T*, MemorySpace>(Kokkos::view_alloc(Kokkos::WithoutInitializing, name),
                                             layout.elements);
    if (!on_gpu) prefer_huge_pages(storage_.data(), layout.elements * sizeof(T));
    fill(T{});
    origin_ =
        storage_.data() + FieldLayout::bytes_to_skip(storage_.data()) / sizeof(T) + layout.origin;
    pitch_ = layout.pitch;
    if constexpr (std::is_floating_point_v<T>) {
      if (!decomposition.options.poison_ghosts) return;
      for (const Box& ghosts : exchanged_ghosts(decomposition, halo)) poison(slab(ghosts));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int j) const {
#ifdef MINIAPP_CHECKED
    if (!owned_.relative_to(owned_).grown(halo_).contains(i, j)) abort_beyond_halo(i, j);
#endif
    return origin_[j * pitch_ + i];
  }

  /// The address of cell (0, 0).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* origin() const { return origin_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index pitch() const { return pitch_; }
  [[nodiscard]] int halo() const { return halo_; }
  /// This rank's cells, in global indices.
  [[nodiscard]] const Box& owned() const { return owned_; }
  [[nodiscard]] std::string name() const { return storage_.label(); }

  /// Sets the ghost cells too.
  void fill(T value) const { Kokkos::deep_copy(run_stream(), storage_, value); }
  /// Copies a field of the same shape, with its ghost cells.
  void copy_from(const Field& other) const {
    const Index count = (owned_.height() + 2 * halo_) * pitch_;
    const auto rows = [&](const Field& field) {
      return Kokkos::View<T*, MemorySpace, Kokkos::MemoryUnmanaged>(
          field.origin_ - halo_ * pitch_ - halo_, count);
    };
    Kokkos::deep_copy(run_stream(), rows(*this), rows(other));
  }

  /// The owned cells, for output.
  [[nodiscard]] Slab slab() const { return slab(owned_); }
  /// Other cells that this rank holds, in global indices.
  [[nodiscard]] Slab slab(const Box& cells) const {
    const Box local = cells.relative_to(owned_);
    return Slab::of(cells, origin_ + local.y0 * pitch_ + local.x0, pitch_,
                    on_gpu ? Slab::Memory::device : Slab::Memory::host);
  }

private:
  /// A kernel cannot throw, and on a GPU it cannot read the field's name.
  KOKKOS_FUNCTION void abort_beyond_halo(int i, int j) const {
    const auto width = static_cast<int>(owned_.width());
    const auto height = static_cast<int>(owned_.height());
#ifdef MINIAPP_COMPILING_FOR_GPU
    printf("cell (%d, %d) is outside a field of %d x %d cells with a halo of %d\n", i, j, width,
           height, halo_);
#else
    std::fprintf(stderr,
                 "cell (%d, %d) is outside the field '%s' of %d x %d cells with a halo of %d\n", i,
                 j, name().c_str(), width, height, halo_);
#endif
    Kokkos::abort("an index is beyond a field's halo\n");
  }

  Kokkos::View<T*, MemorySpace> storage_;
  T* origin_ = nullptr;
  Index pitch_ = 0;
  Box owned_;
  int halo_ = 0;
};

/// A field that is updated from its own neighbours, and so needs a second copy to write to.
template <class T>
struct DoubleBuffer {
  DoubleBuffer(const std::string& name, const Decomposition& decomposition, int halo)
      : current(name, decomposition, halo), spare(name + " (spare)", decomposition, halo) {}

  void swap() { std::swap(current, spare); }

  Field<T> current;
  Field<T> spare;
};

}  // namespace miniapp
