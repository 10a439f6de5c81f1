#include "core/host_memory.hpp"

#include <sys/mman.h>

#include <sys/resource.h>
#include <memory>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace miniapp {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr double kibibyte = 1024;

double available_on_node() {
  std::ifstream meminfo("/proc/meminfo");
  double amount = 0;
  for (std::string word; meminfo >> word;) {
    if (word == "MemAvailable:" && meminfo >> amount) return amount * kibibyte;
  }
  return unlimited;
}

/// SLURM and containers set their limit on this process's group or on one above it.
double control_group_limit() {
  std::ifstream groups("/proc/self/cgroup");
  double least = unlimited;
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      double limit = 0;
      if (std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit) {
        least = std::min(least, limit);
      }
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

double available_host_memory() { return std::min(available_on_node(), control_group_limit()); }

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
