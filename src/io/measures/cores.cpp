#include "miniapp/detail/io/measures/cores.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::io {
namespace {

/// OpenMP binds each thread by itself, so the rank's CPUs are those of all its threads.
cpu_set_t own_cpus() {
  cpu_set_t all{};
  std::error_code ignored;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    cpu_set_t allowed{};
    sched_getaffinity(std::stoi(task.path().filename()), sizeof(allowed), &allowed);
    CPU_OR(&all, &all, &allowed);
  }
  return all;
}

std::vector<int> read_cores() {
  std::vector<int> cores(sysconf(_SC_NPROCESSORS_CONF));
  for (int cpu = 0; cpu < std::ssize(cores); ++cpu) {
    const auto path =
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu);
    if (!(std::ifstream(path) >> cores[cpu])) cores[cpu] = cpu;
  }
  return cores;
}

/// A text such as "0-3,8".
std::string as_ranges(const Cpus& cpus) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(cpus[first])
                                   : fmt::format("{}-{}", cpus[first], cpus[last]));
  }
  return join(ranges, ",");
}

/// Looks for places that are fewer than the threads which can run nowhere else.
std::optional<std::string> overfull(const std::vector<Cpus>& of_ranks, int threads_per_rank,
                                    const char* place) {
  std::set<int> all;
  for (const Cpus& cpus : of_ranks) all.insert(cpus.begin(), cpus.end());
  std::set<Cpus> candidates(of_ranks.begin(), of_ranks.end());
  candidates.emplace(all.begin(), all.end());
  for (const Cpus& places : candidates) {
    const auto ranks = std::ranges::count_if(
        of_ranks, [&](const Cpus& cpus) { return std::ranges::includes(places, cpus); });
    if (places.empty() || ranks * threads_per_rank <= std::ssize(places)) continue;
    return fmt::format("{} rank(s) of {} thread(s) share {} {} ({})", ranks, threads_per_rank,
                       places.size(), place, as_ranges(places));
  }
  return std::nullopt;
}

}  // namespace

NodeBinding NodeBinding::gather(const Communicator& node) {
  const std::vector<cpu_set_t> masks = node.gather(std::vector{own_cpus()});
  if (!node.is_root()) return {};
  NodeBinding binding{.core_of_cpu = read_cores()};
  for (const cpu_set_t& mask : masks) {
    Cpus& cpus = binding.of_ranks.emplace_back();
    for (int cpu = 0; cpu < std::ssize(binding.core_of_cpu); ++cpu) {
      if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
    }
  }
  return binding;
}

std::optional<std::string> NodeBinding::crowding(int threads_per_rank) const {
  if (auto found = overfull(of_ranks, threads_per_rank, "CPU(s)")) return found;
  if (std::ssize(of_ranks) * threads_per_rank > cores()) return std::nullopt;
  std::vector<Cpus> cores_of_ranks;
  for (const Cpus& cpus : of_ranks) {
    std::set<int> own;
    for (const int cpu : cpus) own.insert(core_of_cpu.at(cpu));
    cores_of_ranks.emplace_back(own.begin(), own.end());
  }
  return overfull(cores_of_ranks, threads_per_rank, "core(s)");
}

std::string NodeBinding::text() const {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> parts;
  parts.reserve(of_ranks.size());
  for (const Cpus& cpus : of_ranks) parts.push_back(as_ranges(cpus));
  if (parts.size() > most_shown) {
    parts.resize(most_shown);
    parts.emplace_back("…");
  }
  return join(parts, " | ");
}

int NodeBinding::cores() const {
  return static_cast<int>(std::set(core_of_cpu.begin(), core_of_cpu.end()).size());
}

std::string cpu_model() {
  std::map<std::string, std::string> facts;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(':');
    facts.emplace(trimmed(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
  }
  // These are the spellings of x86, POWER and Arm.
  if (facts.contains("model name")) return facts["model name"];
  if (facts.contains("cpu")) return facts["cpu"];
  if (!facts.contains("CPU part")) return "unknown";
  return fmt::format("implementer {}, part {}", facts["CPU implementer"], facts["CPU part"]);
}

}  // namespace miniapp::io
