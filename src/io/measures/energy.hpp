#pragma once

// Energy meters that the hardware keeps: RAPL for processors and memory, and NVML for NVIDIA GPUs.

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

namespace miniapp::io {

struct EnergyCounter {
  /// Returns joules since some time in the past, or nothing if the counter cannot be read.
  std::function<std::optional<double>()> read;
  /// It starts again from zero at so many joules.
  double range = 0;
};

/// The counters of this node's packages and of their memory.
std::vector<EnergyCounter> rapl_counters(const std::filesystem::path& powercap);
/// The counter of the GPU with these 32 hexadecimal digits as its UUID, if NVML knows it.
std::vector<EnergyCounter> nvml_counters(const std::string& uuid);

/// Adds up what some counters count, from its construction until `stop`.
class EnergyMeter {
public:
  explicit EnergyMeter(std::vector<EnergyCounter> counters);
  EnergyMeter(const EnergyMeter&) = delete;
  EnergyMeter& operator=(const EnergyMeter&) = delete;
  ~EnergyMeter();

  /// Returns the joules, or nothing if there is no counter or one could not be read.
  std::optional<double> stop();

private:
  void sample();

  std::vector<EnergyCounter> counters_;
  std::vector<std::optional<double>> last_;
  std::optional<double> joules_;
  std::promise<void> stopped_;
  std::future<void> sampler_;
};

}  // namespace miniapp::io
