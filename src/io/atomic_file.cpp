#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"

namespace miniapp::io {
namespace {

/// Returns an error number. Not posix_fallocate: where the file system cannot reserve, that would
/// write to every block.
int reserve(const std::filesystem::path& path, Index start, Index bytes) {
  if (bytes == 0) return 0;
  const int file = open(path.c_str(), O_WRONLY);
  const int error = file >= 0 && fallocate(file, 0, start, bytes) == 0 ? 0 : errno;
  close(file);
  return error == EOPNOTSUPP ? 0 : error;
}

}  // namespace

std::filesystem::path temporary_name(const std::filesystem::path& path) {
  return path.string() + ".partial";
}

void start_file(const std::filesystem::path& path, std::string_view bytes, Index room) {
  const std::filesystem::path partial = temporary_name(path);
  std::ofstream file(partial, std::ios::binary);
  file << bytes;
  file.close();
  const int error = file ? reserve(partial, std::ssize(bytes), room) : errno;
  if (file && error == 0) return;
  discard(path);
  throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

void publish(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::rename(temporary_name(path), path, error);
  if (error) throw RunError(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

void discard(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(temporary_name(path), ignored);
}

void flush_folder_of(const std::filesystem::path& path) {
  // Some file systems refuse this, having no need of it.
  const int folder = open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY);
  fsync(folder);
  close(folder);
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  start_file(path, text);
  publish(path);
}

}  // namespace miniapp::io
