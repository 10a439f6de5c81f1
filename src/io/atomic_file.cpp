#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"

namespace miniapp::io {

std::filesystem::path temporary_name(const std::filesystem::path& path) {
  return path.string() + ".partial";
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

void reserve_space(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_WRONLY);
  const bool failed = file < 0 || fallocate(file, 0, 0, lseek(file, 0, SEEK_END)) != 0;
  const int reason = errno;
  close(file);
  if (failed && reason != EOPNOTSUPP) throw RunError(std::strerror(reason));
}

void flush_folder_of(const std::filesystem::path& path) {
  // Some file systems refuse this, having no need of it.
  const int folder = open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY);
  fsync(folder);
  close(folder);
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(temporary_name(path), std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    const std::string reason = std::strerror(errno);
    discard(path);
    throw RunError(fmt::format("cannot write {}: {}", path.string(), reason));
  }
  publish(path);
}

}  // namespace miniapp::io
