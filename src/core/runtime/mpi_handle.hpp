#pragma once

#include <type_traits>

namespace miniapp {

/// MPI's handles are pointers in Open MPI and in the standard ABI, and ints in MPICH.
template <class T>
concept NativeMpiHandle = std::is_pointer_v<T> || std::is_same_v<T, int>;

/// An MPI_Comm or MPI_Request, for headers that do not include <mpi.h>. It converts back to the
/// type that it was made from.
class MpiHandle {
public:
  template <NativeMpiHandle Native>
  explicit MpiHandle(Native native) {
    if constexpr (std::is_pointer_v<Native>) {
      pointer_ = native;
    } else {
      number_ = native;
    }
  }

  template <NativeMpiHandle Native>
  operator Native() const {
    if constexpr (std::is_pointer_v<Native>) {
      return static_cast<Native>(pointer_);
    } else {
      return number_;
    }
  }

  bool operator==(const MpiHandle&) const = default;
  template <NativeMpiHandle Native>
  bool operator==(Native native) const {
    return *this == MpiHandle(native);
  }

private:
  void* pointer_ = nullptr;
  int number_ = 0;
};

}  // namespace miniapp
