#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::io {

/// The sum of a hash of every value with its name and global index. As a sum, it does not depend
/// on how the values are shared among ranks. It detects accidents, not forgeries.
class Checksum {
public:
  /// The slab is in host memory, and part of an array of that shape.
  void add(std::string_view name, const Slab& slab, const Extent3& shape);
  void add(std::string_view name, std::string_view text);

  /// Of what all ranks have added, in hexadecimal. Collective.
  [[nodiscard]] std::string total(const Communicator& comm) const;

private:
  std::uint64_t sum_ = 0;
};

/// Of a file's bytes, one by one, as the first fingerprints have it. On this rank alone.
std::string checksum_of_file(const std::filesystem::path& path);

}  // namespace miniapp::io
