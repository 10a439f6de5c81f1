#include <gtest/gtest.h>

#include "core/runtime.hpp"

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

}  // namespace

int main(int argc, char** argv) {
  miniapp::Runtime runtime(argc, argv);
  runtime.start_kokkos();
  testing::InitGoogleTest(&argc, argv);
  const auto world = miniapp::Communicator::world();
  if (!world.is_root()) {
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter);
  }
  return world.any(RUN_ALL_TESTS() != 0) ? 1 : 0;
}
