#include "miniapp/detail/app/output/held_file.hpp"

#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::app {
namespace {

std::string stamp_of(const struct stat& status) {
  return fmt::format("a file of {} bytes, modified {}.{:09} s after 1970", status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

HeldFile::HeldFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb"), std::fclose) {
  if (file_ && fstat(fileno(file_.get()), &opened_) == 0) return;
  throw InputError({path_.string()}, fmt::format("cannot be read: {}", std::strerror(errno)));
}

std::string HeldFile::stamp() const { return stamp_of(opened_); }

bool HeldFile::is_still_at_its_path() const {
  struct stat now {};
  return stat(path_.c_str(), &now) == 0 && now.st_ino == opened_.st_ino && stamp_of(now) == stamp();
}

std::optional<std::uint64_t> HeldFile::checksum() {
  if (checksum_) return checksum_;
  std::vector<char> block(std::size_t{1} << 18);
  std::uint64_t sum = 0;
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) return std::nullopt;
  for (std::uint64_t offset = 0, count = block.size(); count == block.size(); offset += count) {
    count = std::fread(block.data(), 1, block.size(), file_.get());
    sum += checksum_of_bytes({block.data(), count}, offset);
  }
  struct stat now {};
  const bool is_as_opened = fstat(fileno(file_.get()), &now) == 0 && stamp_of(now) == stamp();
  if (is_as_opened && std::ferror(file_.get()) == 0) checksum_ = sum;
  return checksum_;
}

}  // namespace miniapp::app
