#pragma once

#include <cstdio>
#include <string>
#include <utility>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/mesh/field_layout.hpp"
#include "miniapp/detail/core/mesh/field_storage.hpp"
#include "miniapp/detail/core/mesh/poison.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp {

/// A rank's cells of a 2-D or 3-D array, with ghost cells around them, in device memory. It starts
/// at zero, but ghost cells that stand for other cells are to be filled before they are read.
/// Indices are local: owned cells start at zero. Like a Kokkos view, copies share the data.
template <class T, int D>
class Field {
public:
  Field() = default;

  Field(const std::string& name, const DecompositionOf<D>& decomposition, int halo)
      : owned_(decomposition.owned()), halo_(halo) {
    const FieldLayout layout(owned_.extent(), halo, sizeof(T));
    storage_ = field_storage<T>(name, layout.elements);
    fill(T{});
    origin_ =
        storage_.data() + FieldLayout::bytes_to_skip(storage_.data()) / sizeof(T) + layout.origin;
    pitch_ = layout.pitch;
    plane_pitch_ = layout.plane_pitch;
    if constexpr (std::is_floating_point_v<T>) {
      if (!decomposition.options.poison_ghosts) return;
      for (const BoxOf<D>& ghosts : exchanged_ghosts(decomposition, halo)) poison(slab(ghosts));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int j) const {
    static_assert(D == 2, "a 3-D field takes three indices");
    return (*this)(i, j, 0);
  }

  /// A 2-D field ignores k, so that one kernel can serve both dimensions.
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int j, int k) const {
#ifdef MINIAPP_CHECKED
    if (!owned_.relative_to(owned_).grown(halo_).contains(i, j, k)) abort_beyond_halo(i, j, k);
#endif
    return origin_[(D == 3 ? k * plane_pitch_ : 0) + j * pitch_ + i];
  }

  /// The address of the first owned cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* origin() const { return origin_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index pitch() const { return pitch_; }
  /// Elements from one plane to the next: a multiple of the pitch, and 0 in 2-D.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index plane_pitch() const { return plane_pitch_; }
  [[nodiscard]] int halo() const { return halo_; }
  /// This rank's cells, in global indices.
  [[nodiscard]] const BoxOf<D>& owned() const { return owned_; }
  [[nodiscard]] std::string name() const { return storage_.label(); }

  /// Sets the ghost cells too.
  void fill(T value) const { Kokkos::deep_copy(run_stream(), storage_, value); }
  /// Copies a field of the same shape, with its ghost cells.
  void copy_from(const Field& other) const {
    const Box3 all = to_3d(owned_.grown(halo_));
    if (all.empty()) return;
    const Index count = (all.depth() - 1) * plane_pitch_ + all.height() * pitch_;
    const auto rows = [&](const Field& field) {
      return Kokkos::View<T*, MemorySpace, Kokkos::MemoryUnmanaged>(
          field.origin_ - halo_ * (plane_pitch_ + pitch_ + 1), count);
    };
    Kokkos::deep_copy(run_stream(), rows(*this), rows(other));
  }

  /// The owned cells, for output.
  [[nodiscard]] Slab slab() const { return slab(owned_); }
  /// Other cells that this rank holds, in global indices.
  [[nodiscard]] Slab slab(const BoxOf<D>& cells) const {
    const Box3 local = to_3d(cells.relative_to(owned_));
    return Slab::of(to_3d(cells), origin_ + local.z0 * plane_pitch_ + local.y0 * pitch_ + local.x0,
                    pitch_, plane_pitch_, on_gpu ? Slab::Memory::device : Slab::Memory::host);
  }

private:
  /// A kernel cannot throw, and on a GPU it cannot read the field's name.
  KOKKOS_FUNCTION void abort_beyond_halo(int i, int j, int k) const {
    const auto width = static_cast<int>(owned_.width());
    const auto height = static_cast<int>(owned_.height());
    const auto depth = static_cast<int>(owned_.depth());
#ifdef MINIAPP_COMPILING_FOR_GPU
    printf("cell (%d, %d, %d) is outside a field of %d x %d x %d cells with a halo of %d\n", i, j,
           k, width, height, depth, halo_);
#else
    const std::string plane = D == 3 ? ", " + std::to_string(k) : "";
    const std::string planes = D == 3 ? " x " + std::to_string(depth) : "";
    std::fprintf(stderr,
                 "cell (%d, %d%s) is outside the field '%s' of %d x %d%s cells with a halo of %d\n",
                 i, j, plane.c_str(), name().c_str(), width, height, planes.c_str(), halo_);
#endif
    Kokkos::abort("an index is beyond a field's halo\n");
  }

  Kokkos::View<T*, MemorySpace> storage_;
  T* origin_ = nullptr;
  Index pitch_ = 0;
  Index plane_pitch_ = 0;
  BoxOf<D> owned_;
  int halo_ = 0;
};

template <class T, int D>
using FieldOf = Field<T, D>;
template <class T>
using Field3 = Field<T, 3>;

/// A field that is updated from its own neighbours, and so needs a second copy to write to.
template <class T, int D = 2>
struct DoubleBuffer {
  DoubleBuffer(const std::string& name, const DecompositionOf<D>& decomposition, int halo)
      : current(name, decomposition, halo), spare(name + " (spare)", decomposition, halo) {}

  void swap() { std::swap(current, spare); }

  Field<T, D> current;
  Field<T, D> spare;
};

}  // namespace miniapp
