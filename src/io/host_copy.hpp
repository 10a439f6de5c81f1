#pragma once

#include <cstddef>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::io {

/// A slab's values where the host can reach them, with the same pitch. Only a GPU's are copied.
class HostCopy {
public:
  explicit HostCopy(const Slab& slab) : slab_(slab) {
    if (slab.memory == Slab::Memory::host || slab.box.empty()) return;
    staged_.resize(((slab.box.height() - 1) * slab.pitch + slab.box.width()) *
                   slab.element_bytes());
    device::copy_to_host(staged_.data(), slab.first, staged_.size());
  }

  [[nodiscard]] Slab slab() {
    if (staged_.empty()) return slab_;
    return {slab_.box, staged_.data(), slab_.pitch, slab_.type, Slab::Memory::host};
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
