#include <gmock/gmock.h>
#include <mpi.h>

#include <cstdlib>
#include <fstream>
#include <miniapp/plugin.hpp>
#include <miniapp/run.hpp>
#include <nlohmann/json.hpp>

namespace miniapp {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Counts its steps, and books each with the run's timers and counters.
class Counter : public Simulation {
public:
  explicit Counter(std::string fault) : fault_(std::move(fault)) {}

  Index advance(Index /*most*/) override {
    if (fault_ == "step" && done_ == 2) throw RunError("it has diverged");
    const Timed timed("count");
    ++traffic().halo_messages;
    ++done_;
    return 1;
  }
  [[nodiscard]] bool finished() const override { return done_ == 10; }
  [[nodiscard]] double fraction_done() const override { return time() / 10; }
  [[nodiscard]] double time() const override { return static_cast<double>(done_); }
  std::vector<Variable> variables() override {
    if (fault_ != "axes") return {};
    return {{"count", "1", "", {}, {}}};
  }
  void restore(const SavedState& saved) override { done_ = saved.step(); }
  Results conclude() override {
    return {.values = {{"messages", traffic().halo_messages},
                       {"calls", read_timer("loop/count").calls}},
            .failed_check = fault_ == "check" ? "it is off" : ""};
  }

private:
  std::string fault_;
  Index done_ = 0;
};

const Registration registration({
    .name = "counter",
    .summary = "Counts to ten",
    .schema = {Key::text("fault", "What goes wrong").by_default("none")},
    .plan = [](const Parameters& parameters, const Communicator& /*comm*/) -> Plan {
      return {.cells = {8, 8}, .create = [fault = parameters.text("fault")](const Decomposition&) {
                return std::make_unique<Counter>(fault);
              }};
    },
});

class Embedding : public testing::Test {
protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "miniapp-XXXXXX";
    world_.on_root([&] {
      if (mkdtemp(name.data()) == nullptr) throw RunError("cannot make a folder");
      std::ofstream(name + "/counter.yaml") << "physics: counter\n";
      std::ofstream(name + "/jacobi.yaml")
          << "physics: jacobi\nmesh: {cells: [50, 37]}\nsolver: {max_iterations: 60}\n";
    });
    world_.broadcast(name);
    folder_ = name;
  }

  void TearDown() override {
    world_.barrier();
    if (world_.is_root()) std::filesystem::remove_all(folder_);
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::string& physics,
                                                   const std::string& output,
                                                   std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {folder_ / (physics + ".yaml"), "--output", folder_ / output, "--set",
                               "output.quiet=true"});
    return more;
  }

  Communicator world_ = Communicator::world();
  std::filesystem::path folder_;
};

// Inside a test, the name Run is taken by GoogleTest.
using Case = Run;

TEST_F(Embedding, RunsKeepTheirTimersAndCountersApart) {
  const Index before = traffic().halo_messages;
  Case first(world_, arguments("counter", "first"));
  Case second(world_, arguments("counter", "second"));
  EXPECT_EQ(first.advance(3), 3);
  EXPECT_EQ(second.advance(99), 10);
  EXPECT_EQ(first.time(), 3);
  EXPECT_FALSE(first.finished());
  const Results::Record expected{{"messages", Index{10}}, {"calls", Index{10}}};
  EXPECT_EQ(first.finish().values, expected);
  EXPECT_EQ(second.finish().values, expected);
  EXPECT_EQ(traffic().halo_messages, before);
}

TEST_F(Embedding, PartsOfTheWorldGiveTheFieldOfTheWhole) {
  Case whole(world_, arguments("jacobi", "whole"));
  whole.finish();
  GatheredVariable expected = whole.gather("solution");
  world_.broadcast(expected.values);
  EXPECT_EQ(expected.shape, (Extent{50, 37}));
  EXPECT_GT(expected(1, 9), 0.5);

  const int parity = world_.rank() % 2;
  MPI_Comm half{};
  MPI_Comm_split(world_.handle(), parity, 0, &half);
  Case part(half, arguments("jacobi", std::to_string(parity)), {.own_stream = true});
  MPI_Comm_free(&half);
  while (part.advance(7) > 0) part.gather("solution");
  const GatheredVariable found = part.gather("solution");
  EXPECT_EQ(found.values, world_.rank() < 2 ? expected.values : std::vector<double>{});
}

TEST_F(Embedding, AStoppedRunResumes) {
  {
    Case run(world_, arguments("jacobi", "out"),
             {.should_stop = [&] { return world_.rank() == world_.size() - 1; }});
    EXPECT_EQ(run.advance(1), 1);
    EXPECT_EQ(run.stopped_by(), "the calling program");
    EXPECT_TRUE(run.finish().values.empty());
  }
  Case run(world_, arguments("jacobi", "out", {"--resume"}));
  EXPECT_EQ(run.step(), 1);
  EXPECT_EQ(run.advance(1000), 59);
}

TEST_F(Embedding, MistakesAtTheSetUpAreExceptions) {
  const auto start = [&](const std::vector<std::string>& more) {
    return [this, more] { const Case run(world_, arguments("counter", "out", more)); };
  };
  EXPECT_THAT(start({"--set", "falt=1"}), ThrowsMessage<Error>(HasSubstr("falt")));
  EXPECT_THAT(start({"--dry-run"}), ThrowsMessage<Error>(HasSubstr("--dry-run")));
  EXPECT_THAT(start({"--set", "fault=axes"}),
              ThrowsMessage<Error>(HasSubstr("'count' has wrong axes")));
}

TEST_F(Embedding, AnUnknownVariableLeavesTheRunUsable) {
  Case run(world_, arguments("jacobi", "out"));
  EXPECT_THAT([&] { run.gather("u"); }, ThrowsMessage<Error>(HasSubstr("it has solution")));
  EXPECT_EQ(run.advance(), 1);
}

TEST_F(Embedding, AFailedStepEndsOnlyItsOwnRun) {
  Case failing(world_, arguments("counter", "failing", {"--set", "fault=step"}));
  Case sound(world_, arguments("counter", "sound"));
  EXPECT_THROW(failing.finish(), RunError);
  EXPECT_THROW(failing.advance(), std::logic_error);
  EXPECT_EQ(sound.advance(10), 10);
  if (!world_.is_root()) return;
  EXPECT_EQ(nlohmann::json::parse(std::ifstream(folder_ / "failing/summary.json"))["status"],
            "failed");
}

TEST_F(Embedding, AFailedCheckLeavesTheRunReadable) {
  Case run(world_, arguments("counter", "out", {"--set", "fault=check"}));
  EXPECT_THROW(run.finish(), CheckError);
  EXPECT_EQ(run.step(), 10);
}

}  // namespace
}  // namespace miniapp
