#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <thread>

namespace miniapp::io {

/// Keeps other jobs away from an output for as long as this process lives, and no longer. The claim
/// is a file. On its own host, the file's lock tells whether the owner lives. Locks may not reach
/// other hosts, or may outlast a failed node, so the owner also renews the file's time every
/// second: a heartbeat. Only the root makes a claim.
class Claim {
public:
  struct Target {
    std::filesystem::path output;
    std::filesystem::path lock_file;
    /// For messages: what the output is, and what a second job should give instead.
    std::string kind;
    std::string remedy;
  };

  static Target on_folder(const std::filesystem::path& folder);
  /// For a file, or for the files whose names start so.
  static Target on_name(const std::filesystem::path& name, std::string remedy);

  /// An InputError if the output is a living job's.
  explicit Claim(Target target);
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

  /// False once another job has taken this one for dead, as it may a suspended one.
  [[nodiscard]] bool is_held() const;
  /// A RunError if it is not held.
  void require_held() const;

private:
  Target target_;
  int descriptor_;
  std::promise<void> released_;
  std::thread heartbeat_;
};

}  // namespace miniapp::io
