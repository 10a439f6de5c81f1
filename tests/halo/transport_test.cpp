#include "miniapp/detail/halo/transport/transport.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include "miniapp/detail/halo/global_sums.hpp"
#include "support/meshes.hpp"

namespace miniapp::test {
namespace {

struct Wavy {
  KOKKOS_FUNCTION Terms<2> operator()(int i, int j) const {
    const auto number = static_cast<double>((owned.y0 + j) * 1000 + owned.x0 + i);
    return {1, 1 / (number - 5000.5)};
  }
  Box owned;
};

struct KeepTerms {
  KOKKOS_FUNCTION void operator()(const Terms<2>& totals) const {
    target[0] = totals[0];
    target[1] = totals[1];
  }
  double* target;
};

std::vector<double> sums_on_device(const Decomposition& mesh) {
  const Kokkos::View<double*, MemorySpace> totals("totals", 2);
  halo::GlobalSums sums(mesh, 2);
  sums.add_cells<2>("test", Wavy{mesh.owned()}, KeepTerms{totals.data()});
  return to_host(totals);
}

TEST(GlobalSums, AreTheSameSentDirectlyOrByACollective) {
  constexpr Extent cells{71, 43};
  const std::vector<double> expected = sums_on_device(whole_mesh(cells, {}, true));
  EXPECT_EQ(expected[0], 71 * 43);
  for (const int most_ranks_for_direct_sums : {0, 64}) {
    Decomposition mesh = with_loopback(shared_mesh(cells));
    ParallelOptions& options = mesh.options;
    options.messenger =
        options.transport == Transport::nccl
            ? halo::make_nccl_messenger(mesh.comm, true, most_ranks_for_direct_sums)
            : halo::make_mpi_messenger(mesh.comm, options.transport, most_ranks_for_direct_sums);
    const std::vector<double> plain = sums_on_device(mesh);
    EXPECT_EQ(plain[0], expected[0]);
    EXPECT_NEAR(plain[1], expected[1], 1e-12);
    EXPECT_EQ(mesh.comm.min(plain[1]), mesh.comm.max(plain[1]));
    options.reproducible = true;
    EXPECT_EQ(sums_on_device(mesh), expected);
  }
}

TEST(Transport, SurvivesMemoryThatMpiCannotReach) {
  constexpr std::size_t bytes = 4096;
  void* page = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT_FALSE(halo::mpi_can_reach(static_cast<double*>(page)));
  munmap(page, bytes);
  std::array<double, 2> words{3, 0};
  EXPECT_TRUE(halo::mpi_can_reach(words.data()));
  EXPECT_EQ(words[1], 3);
  const Communicator world = Communicator::world();
  EXPECT_EQ(world.sum(1.0), world.size());
}

#ifndef MINIAPP_GPU
TEST(Transport, NamesWhyARequestedOneCannotBeUsed) {
  EXPECT_THAT(
      [&] {
        halo::connect("nccl", {}, to_3d(shared_mesh({9, 9})));
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("this build has no NCCL")));
}
#endif

}  // namespace
}  // namespace miniapp::test
