#include "physics/radiance/text_file.hpp"

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "io/atomic_file.hpp"

namespace miniapp::radiance {

TextFile::TextFile(std::filesystem::path path, const std::vector<std::string>& columns)
    : path_(std::move(path)),
      writes_in_place_(is_other(path_) || is_symlink(path_)),
      file_(writes_in_place_ ? path_ : io::temporary_name(path_), std::ios::binary) {
  require_written();
  for (std::size_t k = 0; k < columns.size(); ++k) print("# ${} = {}\n", k + 1, columns[k]);
}

TextFile::~TextFile() { io::discard(path_); }

void TextFile::flush() {
  file_.write(piece_.data(), static_cast<std::streamsize>(piece_.size()));
  piece_.clear();
  require_written();
}

void TextFile::finish() {
  flush();
  file_.close();
  require_written();
  if (!writes_in_place_) io::publish(path_);
}

void TextFile::require_written() const {
  if (!file_)
    throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace miniapp::radiance
