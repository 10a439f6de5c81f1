#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace miniapp::radiance {

/// The file that a TextFile replaces: a link stays, and leads to the new one.
std::filesystem::path behind_links(std::filesystem::path path);

/// True for a device or a pipe, and for a name such as /dev/stdout. It is written in place.
bool is_stream(const std::filesystem::path& path);

/// An InputError if a TextFile could not be made. The file is left as it is.
void require_writable(const std::filesystem::path& path);

/// A text file that is written piece by piece, and gets its name when it is complete.
class TextFile {
public:
  /// Starts with a line `# $n = meaning` for each column.
  explicit TextFile(const std::filesystem::path& path,
                    const std::vector<std::string>& columns = {});
  ~TextFile();
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    constexpr std::size_t piece_bytes = 1 << 20;
    fmt::format_to(fmt::appender(piece_), format, std::forward<Values>(values)...);
    if (piece_.size() > piece_bytes) flush();
  }

  void finish();

private:
  void flush();
  void require_written() const;

  bool writes_in_place_;
  std::filesystem::path path_;
  std::ofstream file_;
  fmt::memory_buffer piece_;
};

}  // namespace miniapp::radiance
