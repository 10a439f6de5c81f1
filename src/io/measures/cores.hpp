#pragma once

// Which CPUs the ranks may use. A CPU is what Linux calls one: a hardware thread of a core.

#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::io {

/// The numbers of some CPUs, in rising order.
using Cpus = std::vector<int>;

/// One node's CPUs, and how its ranks are bound to them.
struct NodeBinding {
  /// Collective. The node's first rank gets its binding, and the others an empty one.
  static NodeBinding gather(const Communicator& node);

  /// Says how threads get in each other's way, if they do. Two on the hardware threads of one core
  /// count only if the node has a core for each.
  [[nodiscard]] std::optional<std::string> crowding(int threads_per_rank) const;
  /// A text such as "0-3 | 4-7", with the CPUs of the first few ranks.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] int cores() const;

  std::vector<Cpus> of_ranks;
  /// For each CPU, the first CPU of its core.
  std::vector<int> core_of_cpu;
};

/// The name of this node's processor.
std::string cpu_model();

}  // namespace miniapp::io
