#include "miniapp/detail/io/files/atomic_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <fstream>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// A local file system refuses a write that it has no room for. A network's may take it into the
/// cache, and tell of the server's refusal only when it is asked to flush.
bool is_on_local_file_system(int descriptor) {
  constexpr std::array<decltype(statfs::f_type), 5> local{
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC};
  struct statfs system {};
  return fstatfs(descriptor, &system) == 0 &&
         std::find(local.begin(), local.end(), system.f_type) != local.end();
}

/// A file system that has nothing to flush may answer with EINVAL.
bool flush_to_disk(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

void flush_name(const std::filesystem::path& path) {
  const int folder = open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY);
  const int error = folder >= 0 && flush_to_disk(folder) ? 0 : errno;
  close(folder);
  if (error != 0) fail_to_write(path, error);
}

}  // namespace

std::filesystem::path temporary_name(const std::filesystem::path& path) {
  return path.string() + ".partial";
}

PartialFile::PartialFile(std::filesystem::path path, Opening opening)
    : path_(std::move(path)),
      descriptor_(open(temporary_name(path_).c_str(),
                       O_WRONLY | (opening == Opening::empty ? O_CREAT | O_TRUNC : 0), 0666)) {
  require(descriptor_ >= 0);
}

PartialFile::~PartialFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void PartialFile::require(bool has_succeeded) const {
  if (!has_succeeded) fail_to_write(path_, errno);
}

void PartialFile::write(Index offset, std::span<iovec> pieces) {
  while (!pieces.empty()) {
    const auto count = static_cast<int>(std::min<std::size_t>(pieces.size(), IOV_MAX));
    const ssize_t written = pwritev(descriptor_, pieces.data(), count, offset);
    if (written < 0 && errno == EINTR) continue;
    require(written >= 0);
    if (written == 0) fail_to_write(path_, ENOSPC);
    offset += written;
    // A write may end anywhere; the next then goes on from there, or gives the reason.
    for (auto left = static_cast<std::size_t>(written); left > 0;) {
      iovec& piece = pieces.front();
      const std::size_t taken = std::min(left, piece.iov_len);
      piece = {static_cast<char*>(piece.iov_base) + taken, piece.iov_len - taken};
      left -= taken;
      if (piece.iov_len == 0) pieces = pieces.subspan(1);
    }
  }
}

void PartialFile::write(Index offset, std::string_view bytes) {
  iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
  if (!bytes.empty()) write(offset, {&piece, 1});
}

void PartialFile::reserve(Index bytes) {
  // Not posix_fallocate: where the file system cannot reserve, that would write to every block.
  require(fallocate(descriptor_, 0, 0, bytes) == 0 || errno == EOPNOTSUPP || errno == ENOSYS ||
          errno == EINTR);
}

void PartialFile::close(bool durable) {
  if (durable || !is_on_local_file_system(descriptor_)) require(flush_to_disk(descriptor_));
  require(::close(std::exchange(descriptor_, -1)) == 0);
}

void start_file(const std::filesystem::path& path, std::string_view bytes, Index room) try {
  PartialFile file(path, PartialFile::Opening::empty);
  file.write(0, bytes);
  if (room > 0) file.reserve(std::ssize(bytes) + room);
  file.close();
} catch (const RunError&) {
  discard(path);
  throw;
}

void publish(const std::filesystem::path& path, bool durable) try {
  PartialFile(path, PartialFile::Opening::existing).close(durable);
  if (std::rename(temporary_name(path).c_str(), path.c_str()) != 0) fail_to_write(path, errno);
  if (durable) flush_name(path);
} catch (const RunError&) {
  discard(path);
  throw;
}

void discard(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(temporary_name(path), ignored);
}

void try_writing(const std::filesystem::path& path) {
  const std::filesystem::path probe = temporary_name(path);
  const bool is_taken = (std::ofstream(temporary_name(probe)) << '#' << std::flush).good();
  const int error = errno;
  discard(probe);
  if (!is_taken) fail_to_write(path, error);
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  start_file(path, text);
  publish(path);
}

GrowingFile::~GrowingFile() {
  discard(path_);
  discard(temporary_name(path_));
}

void GrowingFile::append(std::string_view more) {
  const std::filesystem::path spare = temporary_name(path_);
  std::error_code absent;
  std::size_t held = std::exchange(spare_length_, 0);
  if (std::filesystem::file_size(spare, absent) != held + tail_.size()) held = 0;
  text_ += more;
  PartialFile file(path_, held > 0 ? PartialFile::Opening::existing : PartialFile::Opening::empty);
  file.write(static_cast<Index>(held), text_.substr(held) + tail_);
  file.close();

  // A second link keeps the named file, to be the next spare. Without one, all is written again.
  const std::filesystem::path kept = temporary_name(spare);
  discard(spare);
  const bool is_kept = published_length_ > 0 && link(path_.c_str(), kept.c_str()) == 0;
  publish(path_);
  if (is_kept && std::rename(kept.c_str(), spare.c_str()) == 0) spare_length_ = published_length_;
  published_length_ = text_.size();
}

}  // namespace miniapp::io
