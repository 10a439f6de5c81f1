#pragma once

// Copies between fields and message buffers.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::halo {

inline constexpr int most_fields = 12;

/// A box of cells to copy in every field.
struct Patch {
  /// A local cell. It is unused at the end that is a message buffer.
  struct Corner {
    int x;
    int y;
    int z;
  };

  Corner from;
  Corner to;
  int width;
  int height;
  int depth;
  /// It stands for a neighbour's cells under loopback, and must not reach the fields.
  bool is_discarded = false;
  /// The values of all patches before this one.
  int first_value = 0;
  /// Where its values start in a message buffer.
  int offset = 0;

  [[nodiscard]] Index cells() const { return Index{width} * height * depth; }
};

/// The end of a copy that lies in a message buffer: patch by patch, and within it field by field.
template <class T, int D = 2>
struct InBuffer {
  KOKKOS_FORCEINLINE_FUNCTION T* row(const Patch& patch, Patch::Corner /*corner*/, int field, int j,
                                     int k) const {
    const int plane = D == 3 ? field * patch.depth + k : field;
    return data + patch.offset + (plane * patch.height + j) * patch.width;
  }

  T* data = nullptr;
};

/// The end of a copy that lies in fields.
template <class T, int D = 2>
struct InFields {
  InFields() = default;
  explicit InFields(const std::vector<Field<T, D>>& fields, InBuffer<T, D> for_discarded = {})
      : sink(for_discarded) {
    for (std::size_t k = 0; k < fields.size(); ++k) {
      origins.at(k) = fields[k].origin();
      pitches.at(k) = static_cast<int>(fields[k].pitch());
      if (D == 3) plane_rows.at(k) = static_cast<int>(fields[k].plane_pitch() / fields[k].pitch());
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T* row(const Patch& patch, Patch::Corner corner, int field, int j,
                                     int k) const {
    if (patch.is_discarded) return sink.row(patch, corner, field, j, k);
#ifdef MINIAPP_COMPILING_FOR_GPU
    // Indexing by a variable would move the launch arguments into slow local memory.
    T* origin = origins[0];
    int pitch = pitches[0];
    int rows = plane_rows[0];
    MINIAPP_UNROLL
    for (int other = 1; other < most_fields; ++other) {
      origin = other == field ? origins[other] : origin;
      pitch = other == field ? pitches[other] : pitch;
      rows = other == field ? plane_rows[D == 3 ? other : 0] : rows;
    }
#else
    T* origin = origins[field];
    const int pitch = pitches[field];
    const int rows = plane_rows[D == 3 ? field : 0];
#endif
    const int row = corner.y + j + (D == 3 ? (corner.z + k) * rows : 0);
    return origin + Index{row} * pitch + corner.x;
  }

  std::array<T*, most_fields> origins{};
  std::array<int, most_fields> pitches{};
  /// The rows from one plane to the next.
  std::array<int, D == 3 ? most_fields : 1> plane_rows{};
  InBuffer<T, D> sink;
};

/// The eight largest patches go with the launch, which spares two waits for memory. They are all
/// that there usually are in 2-D, and include the six faces in 3-D.
inline constexpr int patches_in_launch = 8;

/// Copies one value a call, so that other kernels can take it along.
template <class Source, class Target, int D>
struct Copy {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index value) const {
    const Patch patch = patch_with(value);
    const auto place = static_cast<unsigned>(value - patch.first_value);
    const unsigned rows = place / patch.width;
    const unsigned planes = rows / patch.height;
    const auto i = static_cast<int>(place % patch.width);
    const auto j = static_cast<int>(rows % patch.height);
    const auto k = static_cast<int>(D == 3 ? planes % patch.depth : 0);
    const auto field = static_cast<int>(D == 3 ? planes / patch.depth : planes);
    target.row(patch, patch.to, field, j, k)[i] = source.row(patch, patch.from, field, j, k)[i];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Patch patch_with(Index value) const {
    Patch found = first_patches[0];
    MINIAPP_UNROLL
    for (int k = 1; k < patches_in_launch; ++k) {
      if (k < patch_count && first_patches[k].first_value <= value) found = first_patches[k];
    }
    if (value < values_in_launch) return found;
    int later = 0;
    for (int k = patches_in_launch; k < patch_count; ++k)
      later += patches[k].first_value <= value ? 1 : 0;
    return patches[patches_in_launch - 1 + later];
  }

  std::array<Patch, patches_in_launch> first_patches{};
  const Patch* patches = nullptr;
  int patch_count = 0;
  int values = 0;
  int values_in_launch = 0;
  Source source{};
  Target target{};
};

template <class T, int D = 2>
using Packing = Copy<InFields<T, D>, InBuffer<T, D>, D>;
template <class T, int D = 2>
using Unpacking = Copy<InBuffer<T, D>, InFields<T, D>, D>;

/// Boxes that are copied together: on a GPU, in a single kernel.
template <int D>
class Patches {
public:
  Patches() = default;

  Patches(std::vector<Patch> patches, int fields) : on_host_(std::move(patches)), fields_(fields) {
    if (on_gpu && on_host_.size() > patches_in_launch) {
      std::stable_sort(on_host_.begin(), on_host_.end(),
                       [](const Patch& a, const Patch& b) { return a.cells() > b.cells(); });
    }
    for (Patch& patch : on_host_) {
      patch.first_value = static_cast<int>(values_);
      values_ += patch.cells() * fields;
    }
    if (values_ > std::numeric_limits<int>::max()) {
      throw RunError(fmt::format("an exchange of {} values is too large", values_));
    }
    if (on_gpu && on_host_.size() > patches_in_launch)
      on_device_ = to_device("halo patches", on_host_);
  }

  [[nodiscard]] Index values() const { return values_; }

  /// Only a GPU build uses this.
  template <class Source, class Target>
  [[nodiscard]] Copy<Source, Target, D> copier(const Source& source, const Target& target) const {
    const auto count = static_cast<int>(on_host_.size());
    const auto all = static_cast<int>(values_);
    const int in_launch = count > patches_in_launch ? on_host_[patches_in_launch].first_value : all;
    Copy<Source, Target, D> copy{{}, on_device_.data(), count, all, in_launch, source, target};
    std::copy_n(on_host_.begin(), std::min(count, patches_in_launch), copy.first_patches.begin());
    return copy;
  }

  template <class Source, class Target>
  void copy(const char* name, const Source& source, const Target& target,
            [[maybe_unused]] const ExecutionSpace& stream) const {
#ifdef MINIAPP_GPU
    for_each_index(name, values_, copier(source, target), stream);
#else
    for (const Patch& patch : on_host_) {
      const miniapp::detail::Rows<D> rows(Box3{0, 1, 0, patch.height, 0, 1});
      for_each_index(name, Index{patch.height} * patch.depth, [&](Index row) {
        const int j = rows.j(static_cast<std::uint32_t>(row));
        const int k = rows.k(static_cast<std::uint32_t>(row));
        for (int field = 0; field < fields_; ++field) {
          const auto* from = source.row(patch, patch.from, field, j, k);
          auto* to = target.row(patch, patch.to, field, j, k);
          // Rows of a few cells are too short for a call of memmove.
          for (int i = 0; i < patch.width; ++i) to[i] = from[i];
        }
      });
    }
#endif
  }

private:
  std::vector<Patch> on_host_;
  Kokkos::View<Patch*, MemorySpace> on_device_;
  [[maybe_unused]] int fields_ = 0;
  Index values_ = 0;
};

}  // namespace miniapp::halo
