#pragma once

// The input files that this run has read, so that a checkpoint can vouch for them and no
// output replaces one.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace miniapp {

struct FileRead {
  std::filesystem::path path;
  /// Of the bytes as they were read. A mapped file has none, since little of it may be touched.
  std::optional<std::uint64_t> checksum{};
};

/// Any thread may call it.
void note_file_read(FileRead file);
/// In the order of reading. A file that was read twice is listed twice.
std::vector<FileRead> files_read();

/// An InputError if this run has read the file, under any name.
void require_not_an_input(const std::filesystem::path& output);

}  // namespace miniapp
