#include "miniapp/detail/io/files/claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/io/provenance.hpp"

namespace miniapp::io {
namespace {

constexpr std::chrono::milliseconds beat_interval{1000};
/// A busy file server may hold several beats up.
constexpr double seconds_of_silence = 10;

/// The host's name, and an id that tells it from others of that name.
std::pair<std::string, std::string> this_host() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return {name.data(), fmt::format("{} {}", name.data(), boot)};
}

/// A line that identifies the host, and one for the user.
std::string claim_text() {
  const auto [name, id] = this_host();
  const auto job = job_id();
  return fmt::format("{}\n{}process {} on {}\n", id, job ? fmt::format("job {}, ", *job) : "",
                     getpid(), name);
}

[[noreturn]] void fail_to_claim(const std::filesystem::path& path) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

/// Nothing if the path no longer leads to the open file.
std::optional<std::pair<time_t, long>> last_beat(const std::filesystem::path& path, int file) {
  struct stat opened {};
  struct stat named {};
  // NFS answers from its cache, except for a file that has just been opened.
  const int again = open(path.c_str(), O_RDONLY);
  const bool is_same = again >= 0 && fstat(again, &named) == 0 && fstat(file, &opened) == 0 &&
                       named.st_ino == opened.st_ino;
  if (again >= 0) close(again);
  if (!is_same) return std::nullopt;
  return std::pair{named.st_mtim.tv_sec, named.st_mtim.tv_nsec};
}

/// Watches for a change, since the clocks of two hosts need not agree.
bool beats(const std::filesystem::path& path, int file) {
  const auto first = last_beat(path, file);
  for (const Stopwatch watch; watch.seconds() < seconds_of_silence;) {
    std::this_thread::sleep_for(beat_interval / 10);
    const auto now = last_beat(path, file);
    if (!now || now != first) return now.has_value();
  }
  return false;
}

void remove_dead_claim(const Claim::Target& target) {
  const std::filesystem::path& path = target.lock_file;
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> claim(std::fopen(path.c_str(), "r"));
  if (!claim && errno == ENOENT && !is_symlink(path)) return;
  if (!claim) fail_to_claim(path);
  const int file = fileno(claim.get());
  std::string host;
  std::string owner = "a process that is starting";
  std::ifstream text(path);
  std::getline(std::getline(text, host), owner);

  const bool is_local = host == this_host().second;
  const bool is_free = is_local && flock(file, LOCK_EX | LOCK_NB) == 0;
  const bool is_locked = is_local && !is_free && errno == EWOULDBLOCK;
  if (is_locked || (!is_free && beats(path, file))) {
    throw InputError({target.output.string()},
                     fmt::format("the {} is in use by {}; wait for it to end, or give {}",
                                 target.kind, owner, target.remedy));
  }
  if (last_beat(path, file) && unlink(path.c_str()) != 0 && errno != ENOENT) fail_to_claim(path);
}

int create_claim(const Claim::Target& target) {
  const std::filesystem::path& path = target.lock_file;
  for (;;) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) return file;
    if (errno != EEXIST) fail_to_claim(path);
    remove_dead_claim(target);
  }
}

}  // namespace

Claim::Target Claim::on_folder(const std::filesystem::path& folder) {
  return {folder, folder / ".miniapp.lock", "folder", "another --output"};
}

Claim::Target Claim::on_name(const std::filesystem::path& name, std::string remedy) {
  return {name, name.parent_path() / fmt::format(".{}.claim", name.filename().string()), "name",
          std::move(remedy)};
}

Claim::Claim(Target target) : target_(std::move(target)), descriptor_(create_claim(target_)) {
  // The lock comes first, since others trust it once they can read the host. Where either call
  // fails, as on Lustre without locks or on a full disk, the heartbeat alone holds the claim.
  flock(descriptor_, LOCK_EX | LOCK_NB);
  const std::string text = claim_text();
  // Closing a copy of the descriptor makes NFS send the text.
  if (write(descriptor_, text.data(), text.size()) > 0) close(dup(descriptor_));
  heartbeat_ = std::thread([file = descriptor_, released = released_.get_future()] {
    while (released.wait_for(beat_interval) == std::future_status::timeout) futimens(file, nullptr);
  });
}

Claim::~Claim() {
  released_.set_value();
  heartbeat_.join();
  if (is_held()) unlink(target_.lock_file.c_str());
  close(descriptor_);
}

bool Claim::is_held() const { return last_beat(target_.lock_file, descriptor_).has_value(); }

void Claim::require_held() const {
  if (is_held()) return;
  throw RunError(
      fmt::format("{} is no longer this job's: the folder was removed, or another job "
                  "took it over while this one was suspended",
                  target_.output.string()));
}

}  // namespace miniapp::io
