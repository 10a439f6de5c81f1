#include "miniapp/detail/core/runtime/binding.hpp"

#include <gmock/gmock.h>

#include <map>

namespace miniapp {
namespace {

std::optional<LocalRank> local_rank_with(const std::map<std::string, std::string>& variables) {
  return local_rank_from([&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  });
}

TEST(Binding, KnowsEachLauncher) {
  for (const char* variable :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID", "MPI_LOCALRANKID",
        "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID", "PMI_LOCAL_RANK", "FLUX_TASK_LOCAL_ID"}) {
    const LocalRank found = local_rank_with({{variable, "5"}}).value();
    EXPECT_EQ(found.number, 5);
    EXPECT_EQ(found.source, variable);
  }
}

TEST(Binding, TrustsMpirunOverTheSchedulerAroundIt) {
  EXPECT_EQ(local_rank_with({{"SLURM_LOCALID", "0"}, {"MPI_LOCALRANKID", "3"}})->number, 3);
}

TEST(Binding, DoesNotGuess) {
  EXPECT_FALSE(local_rank_with({}));
  for (const char* text : {"", "first", "-1", "99999999999"}) {
    EXPECT_FALSE(local_rank_with({{"SLURM_LOCALID", text}})) << text;
  }
}

TEST(Binding, LoadsAllGpusEvenly) {
  for (int gpus = 1; gpus <= 16; ++gpus) {
    for (int ranks = 1; ranks <= 64; ++ranks) {
      std::vector<int> load(gpus);
      for (int rank = 0; rank < ranks; ++rank) ++load.at(device_for({rank}, gpus));
      const auto [least, most] = std::minmax_element(load.begin(), load.end());
      EXPECT_LE(*most - *least, 1) << ranks << " ranks on " << gpus;
    }
  }
}

TEST(Binding, FindsSharingByUuid) {
  EXPECT_THAT(ranks_on_same_device({"a", "b", "a", "c", "a"}), testing::ElementsAre(3, 1, 3, 1, 3));
}

}  // namespace
}  // namespace miniapp
