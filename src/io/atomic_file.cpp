#include "io/atomic_file.hpp"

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

void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(temporary_name(path), std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    std::filesystem::remove(temporary_name(path), ignored);
    throw RunError(fmt::format("cannot write {}: {}", path.string(), reason));
  }
  publish(path);
}

}  // namespace miniapp::io
