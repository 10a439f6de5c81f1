#pragma once

// Copies between fields and message buffers.

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::halo {

inline constexpr int most_fields = 12;

/// A rectangle of cells to copy in every field.
struct Patch {
  /// A local cell. It is unused at the end that is a message buffer.
  struct Corner {
    int x;
    int y;
  };

  Corner from;
  Corner to;
  int width;
  int height;
  /// It stands for a neighbour's cells under loopback, and must not reach the fields.
  bool is_discarded = false;
  /// The values of all patches before this one.
  int first_value = 0;
  /// Where its values start in a message buffer.
  int offset = 0;
};

/// The end of a copy that lies in a message buffer: patch by patch, and within it field by field.
template <class T>
struct InBuffer {
  KOKKOS_FORCEINLINE_FUNCTION T* row(const Patch& patch, Patch::Corner /*corner*/, int field,
                                     int j) const {
    return data + patch.offset + (field * patch.height + j) * patch.width;
  }

  T* data = nullptr;
};

/// The end of a copy that lies in fields.
template <class T>
struct InFields {
  InFields() = default;
  explicit InFields(const std::vector<Field<T>>& fields, InBuffer<T> for_discarded = {})
      : sink(for_discarded) {
    for (std::size_t k = 0; k < fields.size(); ++k) {
      origins.at(k) = fields[k].origin();
      pitches.at(k) = static_cast<int>(fields[k].pitch());
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T* row(const Patch& patch, Patch::Corner corner, int field,
                                     int j) const {
    if (patch.is_discarded) return sink.row(patch, corner, field, j);
#ifdef MINIAPP_COMPILING_FOR_GPU
    // Indexing by a variable would move the launch arguments into slow local memory.
    T* origin = origins[0];
    int pitch = pitches[0];
    MINIAPP_UNROLL
    for (int k = 1; k < most_fields; ++k) {
      origin = k == field ? origins[k] : origin;
      pitch = k == field ? pitches[k] : pitch;
    }
#else
    T* origin = origins[field];
    const int pitch = pitches[field];
#endif
    return origin + Index{corner.y + j} * pitch + corner.x;
  }

  std::array<T*, most_fields> origins{};
  std::array<int, most_fields> pitches{};
  InBuffer<T> sink;
};

/// The usual eight neighbours' patches go with the launch, which spares two waits for memory.
inline constexpr int patches_in_launch = 8;

/// Copies one value a call, so that other kernels can take it along.
template <class Source, class Target>
struct Copy {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index value) const {
    const Patch patch = patch_with(value);
    const auto place = static_cast<unsigned>(value - patch.first_value);
    const auto rows = static_cast<int>(place / patch.width);
    const auto i = static_cast<int>(place % patch.width);
    const int field = rows / patch.height;
    const int j = rows % patch.height;
    target.row(patch, patch.to, field, j)[i] = source.row(patch, patch.from, field, j)[i];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Patch patch_with(Index value) const {
    Patch found = first_patches[0];
    MINIAPP_UNROLL
    for (int k = 1; k < patches_in_launch; ++k) {
      if (k < patch_count && first_patches[k].first_value <= value) found = first_patches[k];
    }
    int later = 0;
    for (int k = patches_in_launch; k < patch_count; ++k)
      later += patches[k].first_value <= value ? 1 : 0;
    return later > 0 ? patches[patches_in_launch - 1 + later] : found;
  }

  std::array<Patch, patches_in_launch> first_patches{};
  const Patch* patches = nullptr;
  int patch_count = 0;
  int values = 0;
  Source source{};
  Target target{};
};

template <class T>
using Packing = Copy<InFields<T>, InBuffer<T>>;
template <class T>
using Unpacking = Copy<InBuffer<T>, InFields<T>>;

/// Rectangles that are copied together: on a GPU, in a single kernel.
class Patches {
public:
  Patches() = default;

  Patches(std::vector<Patch> patches, int fields) : on_host_(std::move(patches)), fields_(fields) {
    for (Patch& patch : on_host_) {
      patch.first_value = static_cast<int>(values_);
      values_ += Index{patch.width} * patch.height * fields;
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
  [[nodiscard]] Copy<Source, Target> copier(const Source& source, const Target& target) const {
    const auto count = static_cast<int>(on_host_.size());
    Copy<Source, Target> copy{{},    on_device_.data(), count, static_cast<int>(values_), source,
                              target};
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
      for_each_index(name, patch.height, [&](Index j) {
        for (int field = 0; field < fields_; ++field) {
          const auto* from = source.row(patch, patch.from, field, static_cast<int>(j));
          auto* to = target.row(patch, patch.to, field, static_cast<int>(j));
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
