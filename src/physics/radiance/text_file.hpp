#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace miniapp::radiance {

/// A text file that is written piece by piece, and gets its name when it is complete.
class TextFile {
public:
  /// Starts with a line `# $n = meaning` for each column.
  explicit TextFile(std::filesystem::path path, const std::vector<std::string>& columns = {});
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

  std::filesystem::path path_;
  /// A device, a pipe or a link, such as /dev/stdout, must not be replaced.
  bool writes_in_place_;
  std::ofstream file_;
  fmt::memory_buffer piece_;
};

}  // namespace miniapp::radiance
