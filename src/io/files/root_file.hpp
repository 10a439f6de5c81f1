#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>
#include <utility>

#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::io {

/// A file that the root writes for all ranks. It gets its name only when it is whole, and a failure
/// leaves an earlier file as it was. Links are followed; a device or a pipe is written in place.
///
/// The constructor and `finish` are collective, and throw the same RunError on every rank. The
/// other functions neither communicate nor report a failure, and do nothing on other ranks.
class RootFile {
public:
  RootFile(Communicator comm, const std::filesystem::path& path);
  /// Discards a file that was not finished.
  ~RootFile();
  RootFile(const RootFile&) = delete;
  RootFile& operator=(const RootFile&) = delete;

  void write(std::string_view bytes);

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    if (!is_writing()) return;
    fmt::format_to(fmt::appender(pending_), format, std::forward<Values>(values)...);
    if (pending_.size() > pending_limit) flush();
  }

  /// Writes the values as they lie in memory.
  template <class T>
  void write_values(std::span<const T> values) {
    write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  /// Replaces the first bytes, such as a header whose figures are known only at the end.
  void rewrite_start(std::string_view bytes);

  void finish();

private:
  static constexpr std::size_t pending_limit = std::size_t{1} << 20;

  [[nodiscard]] bool is_writing() const { return file_.is_open() && error_ == 0; }
  void flush();
  void note_failure();
  void require_written() const;

  Communicator comm_;
  std::filesystem::path path_;
  bool has_temporary_file_ = false;
  std::ofstream file_;
  fmt::memory_buffer pending_;
  /// This is the `errno` of the first failure.
  int error_ = 0;
};

/// Writes the root's text as a RootFile. It is collective.
void write_text(const Communicator& comm, const std::filesystem::path& path, std::string_view text);

/// The file that a chain of symbolic links ends in, even if it does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path);
/// Whether the path is a device or a pipe, such as /dev/stdout, which cannot be renamed into place.
bool is_stream(const std::filesystem::path& path);
/// Throws an InputError if a RootFile of this name would fail, so that a run can be refused before
/// it starts. It is not collective.
void require_writable(const std::filesystem::path& path);

}  // namespace miniapp::io
