#pragma once

// A file is written under a temporary name and renamed, so that no reader meets half of one.

#include <filesystem>
#include <string_view>

#include "core/box.hpp"

namespace miniapp::io {

std::filesystem::path temporary_name(const std::filesystem::path& path);
/// Writes the first bytes of the temporary file, and claims disk space for more: MPI libraries
/// report a full disk badly, if at all.
void start_file(const std::filesystem::path& path, std::string_view bytes, Index room = 0);
/// Gives the finished temporary file its real name.
void publish(const std::filesystem::path& path);
/// Removes the temporary file after a failure.
void discard(const std::filesystem::path& path);

/// Waits until the file's name is on the disk.
void flush_folder_of(const std::filesystem::path& path);

/// Writes and publishes, on this rank alone. A failure is a RunError, and leaves an earlier file
/// whole.
void write_text(const std::filesystem::path& path, std::string_view text);

}  // namespace miniapp::io
