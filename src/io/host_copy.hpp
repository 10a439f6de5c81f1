#pragma once

#include <cstddef>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::io {

/// A slab's values where the host can reach them, with the same pitches. Only a GPU's are copied.
class HostCopy {
public:
  explicit HostCopy(const Slab& slab) : slab_(slab) {
    if (slab.memory == Slab::Memory::host || slab.box.empty()) return;
    const void* end = slab.address_of(slab.box.x1, slab.box.y1 - 1, slab.z1 - 1);
    staged_.resize(static_cast<const std::byte*>(end) - static_cast<const std::byte*>(slab.first));
    device::copy_to_host(staged_.data(), slab.first, staged_.size());
  }

  [[nodiscard]] Slab slab() {
    if (staged_.empty()) return slab_;
    Slab staged = slab_;
    staged.first = staged_.data();
    staged.memory = Slab::Memory::host;
    return staged;
  }

  /// Hands changed values back to the device.
  void store() const {
    if (!staged_.empty()) device::copy_from_host(slab_.first, staged_.data(), staged_.size());
  }

private:
  Slab slab_;
  std::vector<std::byte> staged_;
};

}  // namespace miniapp::io
