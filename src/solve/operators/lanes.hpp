#pragma once

// A GPU thread works on a few consecutive cells of a row, which share their addresses and are
// loaded as one packet. A kernel is written for one cell all the same: its first index is an `int`
// or a `Lane`, and it reads through `value_at`.

#include <type_traits>

#include "miniapp/detail/core/mesh/field.hpp"

namespace miniapp::solve {

/// The index first + offset, where `first` is a multiple of the width. Once a kernel is unrolled,
/// the offset is a constant.
template <int Width>
struct Lane {
  constexpr operator int() const { return first + offset; }
  constexpr Lane operator+(int step) const { return {first, offset + step}; }
  constexpr Lane operator-(int step) const { return {first, offset - step}; }

  int first;
  int offset;
};

/// A load or a store moves at most 16 bytes.
template <class T, int Width>
struct alignas(sizeof(T) * Width < 16 ? sizeof(T) * Width : 16) Packet {
  T values[Width];
};

/// Left to itself, nvcc would split a packet into its values, and load them one by one.
template <int Width, class T>
KOKKOS_FORCEINLINE_FUNCTION Packet<T, Width> load_packet(const T* first) {
#ifdef __CUDA_ARCH__
  Packet<T, Width> packet;
  T* v = packet.values;
  if constexpr (Width == 1) {
    v[0] = *first;
  } else if constexpr (std::is_same_v<T, double>) {
    static_assert(Width == 2);
    asm("ld.global.v2.f64 {%0, %1}, [%2];" : "=d"(v[0]), "=d"(v[1]) : "l"(first));
  } else if constexpr (Width == 4) {
    asm("ld.global.v4.f32 {%0, %1, %2, %3}, [%4];"
        : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
        : "l"(first));
  } else {
    static_assert(Width == 2);
    asm("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(v[0]), "=f"(v[1]) : "l"(first));
  }
  return packet;
#else
  return *reinterpret_cast<const Packet<T, Width>*>(first);
#endif
}

/// The cells of a field, without its ownership. With no pitches, one row stands for all.
template <class T, int D>
class Cells {
public:
  Cells() = default;
  KOKKOS_FORCEINLINE_FUNCTION Cells(const Field<T, D>& field, bool repeats_first_row = false)
      : origin_(field.origin()),
        pitch_(repeats_first_row ? 0 : field.pitch()),
        plane_pitch_(repeats_first_row ? 0 : field.plane_pitch()) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int j, int k) const {
    return origin_[(D == 3 ? k * plane_pitch_ : 0) + j * pitch_ + i];
  }

private:
  T* origin_ = nullptr;
  Index pitch_ = 0;
  Index plane_pitch_ = 0;
};

/// Returns v(i, j, k).
template <class Values, class I>
KOKKOS_FORCEINLINE_FUNCTION auto value_at(const Values& v, I i, int j, int k) {
  return v(i, j, k);
}

/// The compiler merges the lanes' equal loads of a packet.
template <class T, int D, int Width>
KOKKOS_FORCEINLINE_FUNCTION T value_at(const Cells<T, D>& v, Lane<Width> i, int j, int k) {
  const T* first = &v(i.first, j, k);
  if (i.offset < 0 || i.offset >= Width) return first[i.offset];
  return load_packet<Width>(first).values[i.offset];
}

/// Unlike the field itself, this lets a checked build read the padding.
template <class T, int D, class I>
KOKKOS_FORCEINLINE_FUNCTION T value_at(const Field<T, D>& v, I i, int j, int k) {
  return value_at(Cells<T, D>(v), i, j, k);
}

}  // namespace miniapp::solve
