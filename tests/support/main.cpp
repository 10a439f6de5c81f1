#include <gtest/gtest.h>

#include <cstdlib>

#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/halo/transport/transport.hpp"
#include "support/meshes.hpp"

namespace {

/// Ranks other than the root speak only when they fail.
class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    fmt::print(stderr, "rank {}: {}:{}: {}\n", miniapp::Communicator::world().rank(),
               result.file_name() != nullptr ? result.file_name() : "", result.line_number(),
               result.summary());
  }
};

void connect_test_ranks(const miniapp::Devices& devices) {
  using namespace miniapp;
  Decomposition mesh = test::with_loopback(test::shared_mesh({64, 64}));
  mesh.options.ranks_on_device = devices.placements.at(mesh.comm.rank()).ranks_on_device;
  const char* requested = std::getenv("MINIAPP_TEST_TRANSPORT");
  const halo::Connection connection =
      halo::connect(requested != nullptr ? requested : "auto", {}, to_3d(mesh));
  if (mesh.comm.is_root()) fmt::print("transport: {}\n", name_of(connection.options.transport));
  test::connected_options() = connection.options;
  test::connected_options().loopback = false;
}

}  // namespace

int main(int argc, char** argv) {
  const miniapp::Runtime runtime(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  const auto world = miniapp::Communicator::world();
  if (!world.is_root()) {
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter);
  }
  connect_test_ranks(miniapp::start_devices(world));
  const bool failed = world.any(RUN_ALL_TESTS() != 0);
  // The messenger must end before Kokkos and MPI do.
  miniapp::test::connected_options() = {};
  return failed ? 1 : 0;
}
