#include "miniapp/detail/core/runtime/binding.hpp"

#include <array>
#include <limits>
#include <map>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {

std::optional<int> count_in(const Environment& environment, const char* variable) {
  const char* text = environment(variable);
  const Index number = text == nullptr ? -1 : parse_integer(text).value_or(-1);
  if (number < 0 || number > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(number);
}

std::optional<LocalRank> local_rank_from(const Environment& environment) {
  // Schedulers come last: every rank that mpirun starts inside a SLURM job inherits the
  // SLURM_LOCALID of its daemon.
  constexpr std::array variables{"OMPI_COMM_WORLD_LOCAL_RANK",
                                 "MV2_COMM_WORLD_LOCAL_RANK",
                                 "MPI_LOCALRANKID",
                                 "PALS_LOCAL_RANKID",
                                 "PMI_LOCAL_RANK",
                                 "FLUX_TASK_LOCAL_ID",
                                 "SLURM_LOCALID"};
  for (const char* variable : variables) {
    if (const auto number = count_in(environment, variable)) return LocalRank{*number, variable};
  }
  return std::nullopt;
}

int device_for(const LocalRank& local_rank, int visible_devices) {
  return local_rank.number % visible_devices;
}

std::vector<int> ranks_on_same_device(const std::vector<std::string>& uuid_of_rank) {
  std::map<std::string, int> users;
  for (const std::string& uuid : uuid_of_rank) ++users[uuid];
  std::vector<int> sharing;
  sharing.reserve(uuid_of_rank.size());
  for (const std::string& uuid : uuid_of_rank) sharing.push_back(users[uuid]);
  return sharing;
}

}  // namespace miniapp
