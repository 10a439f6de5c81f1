#include "miniapp/detail/core/runtime/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr double kibibyte = 1024;

/// The number after a label in one of the kernel's lists.
std::optional<double> labelled_amount(const std::filesystem::path& file, std::string_view label) {
  std::ifstream list(file);
  double amount = 0;
  for (std::string word; list >> word;) {
    if (word == label && list >> amount) return amount;
  }
  return std::nullopt;
}

/// The names of one version of control groups. Cached files do not count as use, since the kernel
/// drops them when memory is short.
struct ControlGroupFiles {
  const char* mount;
  const char* limit;
  const char* use;
};

/// SLURM and containers set their limit on this process's group or on one above it.
double left_in_groups(const std::filesystem::path& root, const ControlGroupFiles& files,
                      std::filesystem::path group) {
  double least = unlimited;
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = root / files.mount / group;
    if (double limit = 0; std::ifstream(folder / files.limit) >> limit) {
      const double used = labelled_amount(folder / "memory.stat", files.use).value_or(0);
      least = std::min(least, std::max(limit - used, 0.));
    }
    if (group.empty()) return least;
  }
}

/// A line of /proc/self/cgroup is `number:controllers:path`; version 2 names no controller.
double left_in_control_groups(const std::filesystem::path& root) {
  constexpr ControlGroupFiles version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                        "total_rss"};
  constexpr ControlGroupFiles version_2{"sys/fs/cgroup", "memory.max", "anon"};
  std::ifstream groups(root / "proc/self/cgroup");
  double least = unlimited;
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && std::ranges::count(split_words(controllers, ","), "memory") == 0) {
      continue;
    }
    least = std::min(least, left_in_groups(root, controllers.empty() ? version_2 : version_1,
                                           std::filesystem::path(path).relative_path()));
  }
  return least;
}

double left_under(const rlimit& limit, std::string_view label_of_use) {
  if (limit.rlim_cur == RLIM_INFINITY) return unlimited;
  const double used = kibibyte * labelled_amount("/proc/self/status", label_of_use).value_or(0);
  return std::max(static_cast<double>(limit.rlim_cur) - used, 0.);
}

}  // namespace

double available_host_memory(const std::filesystem::path& root) {
  const double on_node =
      labelled_amount(root / "proc/meminfo", "MemAvailable:").value_or(unlimited);
  return std::min(kibibyte * on_node, left_in_control_groups(root));
}

double available_process_memory() {
  rlimit address_space{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &address_space);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(left_under(address_space, "VmSize:"), left_under(data, "VmData:"));
}

double peak_host_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * kibibyte;
}

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace miniapp
