#include "miniapp/detail/io/measures/energy.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <utility>

namespace miniapp::io {
namespace {

std::optional<double> read_microjoules(const std::filesystem::path& file) {
  double count = 0;
  return std::ifstream(file) >> count ? std::optional(count * 1e-6) : std::nullopt;
}

template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  // The library comes with the driver, which the machine that builds the program may lack.
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

std::vector<EnergyCounter> rapl_counters(const std::filesystem::path& powercap) {
  std::vector<EnergyCounter> counters;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(powercap, ignored)) {
    const std::filesystem::path& zone = entry.path();
    std::string name;
    std::ifstream(zone / "name") >> name;
    // AMD's zones have this prefix too. The other zones are parts of a package, or count it again.
    if (!zone.filename().string().starts_with("intel-rapl:")) continue;
    if (!name.starts_with("package") && name != "dram") continue;
    counters.push_back({[zone] { return read_microjoules(zone / "energy_uj"); },
                        read_microjoules(zone / "max_energy_range_uj").value_or(0)});
  }
  return counters;
}

std::vector<EnergyCounter> nvml_counters(const std::string& uuid) {
  if (uuid.size() != 32 || !call_nvml("nvmlInit_v2")) return {};
  const std::string name = fmt::format("GPU-{}-{}-{}-{}-{}", uuid.substr(0, 8), uuid.substr(8, 4),
                                       uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
  void* gpu = nullptr;
  if (!call_nvml("nvmlDeviceGetHandleByUUID", name.c_str(), &gpu)) return {};
  return {{[gpu]() -> std::optional<double> {
    unsigned long long millijoules = 0;
    if (!call_nvml("nvmlDeviceGetTotalEnergyConsumption", gpu, &millijoules)) return std::nullopt;
    return 1e-3 * static_cast<double>(millijoules);
  }}};
}

EnergyMeter::EnergyMeter(std::vector<EnergyCounter> counters) : counters_(std::move(counters)) {
  if (counters_.empty()) return;
  joules_ = 0;
  for (const EnergyCounter& counter : counters_) last_.push_back(counter.read());
  // At full power, a RAPL counter can run through its range in three minutes.
  sampler_ = std::async(std::launch::async, [this, stopped = stopped_.get_future()] {
    while (stopped.wait_for(std::chrono::seconds(30)) == std::future_status::timeout) sample();
  });
}

EnergyMeter::~EnergyMeter() {
  if (sampler_.valid()) stopped_.set_value();
}

std::optional<double> EnergyMeter::stop() {
  if (!sampler_.valid()) return joules_;
  stopped_.set_value();
  sampler_.get();
  sample();
  return joules_;
}

void EnergyMeter::sample() {
  for (std::size_t k = 0; k < counters_.size(); ++k) {
    const std::optional<double> now = counters_[k].read();
    const std::optional<double> before = std::exchange(last_[k], now);
    if (joules_ && now && before) {
      *joules_ += *now - *before + (*now < *before ? counters_[k].range : 0);
    } else {
      joules_.reset();
    }
  }
}

}  // namespace miniapp::io
