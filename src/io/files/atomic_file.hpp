#pragma once

// A file is written under a temporary name and renamed, so that no reader meets half of one.
// Nothing here is collective, and every failure is a RunError that names the file.

#include <sys/uio.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::io {

std::filesystem::path temporary_name(const std::filesystem::path& path);

/// The temporary file of a path, open for writing.
class PartialFile {
public:
  enum class Opening { empty, existing };

  PartialFile(std::filesystem::path path, Opening opening);
  ~PartialFile();
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  /// Writes the pieces one after the other, and uses them up.
  void write(Index offset, std::span<iovec> pieces);
  void write(Index offset, std::string_view bytes);
  /// Claims disk space for the file's first bytes, where the file system can.
  void reserve(Index bytes);
  /// Returns once the file system has accepted all that was written. A durable file would also
  /// survive a power cut.
  void close(bool durable = false);

private:
  void require(bool has_succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Writes the first bytes of the temporary file, and claims disk space for more.
void start_file(const std::filesystem::path& path, std::string_view bytes, Index room = 0);
/// Gives the finished temporary file its real name, or removes it if it is not whole.
void publish(const std::filesystem::path& path, bool durable = false);
/// Removes the temporary file after a failure.
void discard(const std::filesystem::path& path);

/// Fails if the file's folder takes no new file. It touches neither the file nor its temporary one,
/// which another job may be writing.
void try_writing(const std::filesystem::path& path);

/// Writes and publishes. A failure leaves an earlier file whole.
void write_text(const std::filesystem::path& path, std::string_view text);

/// A text that is published anew after each addition, while each part is written only twice.
/// Two files take turns: one has the name, and the other catches up under the temporary name.
class GrowingFile {
public:
  explicit GrowingFile(std::filesystem::path path, std::string head = {}, std::string tail = {})
      : path_(std::move(path)), text_(std::move(head)), tail_(std::move(tail)) {}
  ~GrowingFile();
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;

  /// Adds text before the tail. A failure leaves the file as it was.
  void append(std::string_view more);

private:
  std::filesystem::path path_;
  std::string text_;
  std::string tail_;
  std::size_t published_length_ = 0;  ///< How much of the text the named file holds.
  std::size_t spare_length_ = 0;      ///< How much the temporary one does.
};

}  // namespace miniapp::io
