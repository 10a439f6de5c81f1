#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace miniapp {

/// Looks up an environment variable; null if it is not set.
using Environment = std::function<const char*(const char*)>;

/// Nothing unless the variable holds a whole number from 0 on.
std::optional<int> count_in(const Environment& environment, const char* variable);

/// A rank's number among the ranks of its node, and who said so.
struct LocalRank {
  int number = 0;
  std::string source;
};

/// Nothing under a launcher that we do not know.
std::optional<LocalRank> local_rank_from(const Environment& environment);

/// Deals a node's ranks round its visible GPUs.
int device_for(const LocalRank& local_rank, int visible_devices);

/// For each rank, how many ranks use its GPU. UUIDs tell, where device numbers do not: every
/// rank may see a different GPU as its device 0.
std::vector<int> ranks_on_same_device(const std::vector<std::string>& uuid_of_rank);

}  // namespace miniapp
