#pragma once

#include <filesystem>
#include <future>
#include <thread>

namespace miniapp::app {

/// Keeps other jobs out of a folder for as long as this process lives, and no longer. The claim is
/// a file in the folder. On its own host, the file's lock tells whether the owner lives. Locks may
/// not reach other hosts, or may outlast a failed node, so the owner also renews the file's time
/// every second: a heartbeat. Only the root makes a claim.
class FolderClaim {
public:
  /// An InputError if the folder is a living job's.
  explicit FolderClaim(const std::filesystem::path& folder);
  ~FolderClaim();
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;

  /// False once another job has taken this one for dead, as it may a suspended one.
  [[nodiscard]] bool is_held() const;
  /// A RunError if it is not held.
  void require_held() const;

private:
  std::filesystem::path path_;
  int descriptor_;
  std::promise<void> released_;
  std::thread heartbeat_;
};

}  // namespace miniapp::app
