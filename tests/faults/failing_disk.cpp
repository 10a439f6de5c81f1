// For LD_PRELOAD: makes some files behave as on a network file system that is failing. It has no
// fallocate, locks or hard links, and what else goes wrong is set in the environment:
//
//   FAULT_FILE   a part of the path of the files concerned
//   FAULT_CALL   write, fsync, close or rename fails; "trickle" only cuts every write short
//   FAULT_ERROR  the error number; by default EIO
//   FAULT_BYTE   only writes that cover this byte fail, after writing what comes before it
//   FAULT_AFTER  so many calls of each process succeed first

#include <fcntl.h>
#include <sys/file.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

long setting(const char* name, long fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : fallback;
}

bool concerns(std::string_view path) {
  const char* part = std::getenv("FAULT_FILE");
  return part != nullptr && path.find(part) != std::string_view::npos;
}

bool concerns(int file) {
  std::array<char, PATH_MAX> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(file);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 && concerns(path.data());
}

bool is_chosen(std::string_view call) {
  const char* chosen = std::getenv("FAULT_CALL");
  return chosen != nullptr && call == chosen;
}

template <class File>
bool fails(std::string_view call, File file) {
  static std::atomic<long> calls = 0;
  return is_chosen(call) && concerns(file) && calls++ >= setting("FAULT_AFTER", 0);
}

int refuse(long error = setting("FAULT_ERROR", EIO)) {
  errno = static_cast<int>(error);
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  if (fails("trickle", file)) count = std::min<size_t>(count, 1021);
  if (fails("write", file)) {
    const off_t before = setting("FAULT_BYTE", offset) - offset;
    if (before == 0) return refuse();
    if (before > 0) count = std::min<size_t>(count, before);
  }
  return syscall(SYS_pwrite64, file, bytes, count, offset);
}

/// A short write is always allowed, so that of the first piece will do.
ssize_t pwritev(int file, const iovec* pieces, int count, off_t offset) {
  if (count == 0 || !concerns(file)) return syscall(SYS_pwritev, file, pieces, count, offset, 0);
  return pwrite(file, pieces->iov_base, pieces->iov_len, offset);
}

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
  return pwrite(file, bytes, count, offset);
}

int fsync(int file) { return fails("fsync", file) ? refuse() : syscall(SYS_fsync, file); }

int close(int file) {
  const bool is_lost = fails("close", file);
  const long result = syscall(SYS_close, file);
  return is_lost ? refuse() : result;
}

int rename(const char* from, const char* to) noexcept {
  return fails("rename", from) ? refuse() : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int fallocate(int file, int mode, off_t offset, off_t bytes) {
  return concerns(file) ? refuse(EOPNOTSUPP) : syscall(SYS_fallocate, file, mode, offset, bytes);
}

int flock(int file, int operation) noexcept {
  return concerns(file) ? refuse(ENOSYS) : syscall(SYS_flock, file, operation);
}

int link(const char* from, const char* to) noexcept {
  return concerns(from) ? refuse(EPERM) : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int fstatfs(int file, struct statfs* system) noexcept {
  constexpr int lustre = 0x0bd00bd0;
  const long result = syscall(SYS_fstatfs, file, system);
  if (concerns(file)) system->f_type = lustre;
  return result;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
