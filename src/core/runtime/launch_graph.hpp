#pragma once

#include <functional>
#include <memory>

namespace miniapp::device {

/// A series of kernels that is captured once, as a CUDA or HIP graph, and then launched by a single
/// call. That pays where one host thread feeds many streams, each with short kernels.
class LaunchGraph {
public:
  /// Whether this run shares its GPU with the other members of an ensemble, and can be captured.
  static bool is_worthwhile();

  /// Captures what `launch` puts into the run's stream, without running it. It must not allocate,
  /// copy or wait. The kernels keep their arguments, so whatever varies must lie in device memory.
  explicit LaunchGraph(const std::function<void()>& launch);

  /// Puts all the kernels into the run's stream.
  void launch() const;

private:
  std::shared_ptr<void> handle_;
};

}  // namespace miniapp::device
