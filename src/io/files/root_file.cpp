#include "miniapp/detail/io/files/root_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"

namespace miniapp::io {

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
  require_not_an_input(temporary_name(file));
  try {
    try_writing(file);
  } catch (const RunError& error) {
    refuse(fmt::format("its folder takes no new file ({})", error.what()));
  }
}

RootFile::RootFile(Communicator comm, const std::filesystem::path& path) : comm_(std::move(comm)) {
  comm_.on_root([&] {
    has_temporary_file_ = !is_stream(path);
    path_ = has_temporary_file_ ? behind_links(path) : path;
    file_.open(has_temporary_file_ ? temporary_name(path_) : path_, std::ios::binary);
    note_failure();
    require_written();
  });
}

RootFile::~RootFile() {
  if (has_temporary_file_) discard(path_);
}

void RootFile::write(std::string_view bytes) {
  if (!is_writing()) return;
  flush();
  file_.write(bytes.data(), std::ssize(bytes));
  note_failure();
}

void RootFile::rewrite_start(std::string_view bytes) {
  if (!is_writing()) return;
  flush();
  file_.seekp(0).write(bytes.data(), std::ssize(bytes)).seekp(0, std::ios::end);
  note_failure();
}

void RootFile::finish() {
  comm_.on_root([&] {
    flush();
    file_.close();
    note_failure();
    require_written();
    if (std::exchange(has_temporary_file_, false)) publish(path_);
  });
}

void RootFile::flush() {
  file_.write(pending_.data(), static_cast<std::streamsize>(pending_.size()));
  pending_.clear();
  note_failure();
}

void RootFile::note_failure() {
  if (!file_ && error_ == 0) error_ = errno != 0 ? errno : EIO;
}

void RootFile::require_written() const {
  if (error_ == 0) return;
  throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(error_)));
}

void write_text(const Communicator& comm, const std::filesystem::path& path,
                std::string_view text) {
  RootFile file(comm, path);
  file.write(text);
  file.finish();
}

}  // namespace miniapp::io
