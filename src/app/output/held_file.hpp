#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace miniapp::app {

/// An input file that is kept open, so that its checksum can wait until it is needed: the bytes
/// stay within reach when the file is moved, replaced or deleted.
class HeldFile {
public:
  /// A file that cannot be opened is an InputError.
  explicit HeldFile(std::filesystem::path path);

  [[nodiscard]] std::int64_t bytes() const { return opened_.st_size; }
  /// Its size and its time of modification when it was opened.
  [[nodiscard]] std::string stamp() const;
  /// False once its name leads to another file, or it has been written to.
  [[nodiscard]] bool is_still_at_its_path() const;
  /// Nothing if the file was written to before the first call.
  std::optional<std::uint64_t> checksum();

private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  struct stat opened_ {};
  std::optional<std::uint64_t> checksum_;
};

}  // namespace miniapp::app
