#include "radiance/legacy/text_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

std::filesystem::path behind_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code unreadable;
  for (int k = 0; k < most_links && is_symlink(path, unreadable); ++k) {
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

bool is_stream(const std::filesystem::path& path) {
  std::error_code missing;
  const std::filesystem::path folder = path.parent_path();
  return is_other(path, missing) ||
         (is_symlink(path, missing) && (folder == "/dev" || folder.filename() == "fd"));
}

void require_writable(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& reason) {
    throw InputError({path.string()}, "cannot be written: " + reason);
  };
  std::error_code missing;
  if (is_directory(path, missing)) refuse("it is a folder");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse(std::strerror(errno));
  if (is_stream(path)) return;
  const std::filesystem::path file = behind_links(path);
  require_not_an_input(io::temporary_name(file));
  try {
    io::try_writing(file);
  } catch (const RunError& error) {
    refuse(fmt::format("its folder takes no new file ({})", error.what()));
  }
}

TextFile::TextFile(const std::filesystem::path& path, const std::vector<std::string>& columns)
    : writes_in_place_(is_stream(path)),
      path_(writes_in_place_ ? path : behind_links(path)),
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
