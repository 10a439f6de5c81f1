#include "miniapp/detail/io/hdf5/checksum.hpp"

#include <fstream>
#include <vector>

#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io {
namespace {

std::uint64_t sum_of_bytes(std::string_view bytes, std::uint64_t position = 0) {
  return sum_of_words<std::uint8_t>(bytes.data(), position, bytes.size());
}

std::string hexadecimal(std::uint64_t sum) { return fmt::format("{:016x}", sum); }

}  // namespace

void Checksum::add(std::string_view name, const Slab& slab, const Extent3& shape) {
  if (slab.box.empty()) return;
  const auto sum_of_row =
      slab.element_bytes() == 4 ? sum_of_words<std::uint32_t> : sum_of_words<std::uint64_t>;
  const std::uint64_t seed = sum_of_bytes(name);
  const Index x = slab.box.x0;
  for_each_row(slab.cells(), [&](Index y, Index z) {
    sum_ += sum_of_row(slab.address_of(x, y, z), seed + (z * shape.y + y) * shape.x + x,
                       slab.box.width());
  });
}

void Checksum::add(std::string_view name, std::string_view text) {
  sum_ += sum_of_bytes(text, sum_of_bytes(name));
}

std::string Checksum::total(const Communicator& comm) const {
  std::uint64_t sum = 0;
  for (const std::uint64_t part : comm.all_gather(std::vector{sum_})) sum += part;
  return hexadecimal(sum);
}

std::string checksum_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 20);
  std::uint64_t sum = 0;
  for (std::uint64_t position = 0; file; position += block.size()) {
    file.read(block.data(), std::ssize(block));
    sum += sum_of_bytes({block.data(), static_cast<std::size_t>(file.gcount())}, position);
  }
  if (!file.eof()) throw RunError(fmt::format("cannot read {}", path.string()));
  return hexadecimal(sum);
}

}  // namespace miniapp::io
