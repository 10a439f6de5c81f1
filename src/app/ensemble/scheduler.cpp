#include "miniapp/detail/app/ensemble/scheduler.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

#include "miniapp/detail/app/ensemble/lane.hpp"
#include "miniapp/detail/app/output/formats.hpp"
#include "miniapp/detail/app/run/layout.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

/// The ranks wait for each other after a batch of rounds, in each of which every lane runs one
/// member. Many rounds even out the members' costs, but a request to stop has to wait for them.
constexpr Index most_rounds = 16;
constexpr double batch_seconds = 10;

/// The host turns to the next lane after so many strides, so that no stream runs dry.
constexpr Index strides_in_turn = 2;

/// A GPU reaches its full rate at a few million cells, and gains nothing from more streams than it
/// has hardware queues.
Index lanes_to_fill_device(const Extent3& cells) {
  constexpr Index filling_cells = Index{1} << 22;
  constexpr Index most_streams = 16;
  return device::is_gpu() ? std::clamp<Index>(filling_cells / cells.count(), 1, most_streams) : 1;
}

class Scheduler : public Simulation {
public:
  Scheduler(std::shared_ptr<const Roster> roster, RunFolder folder, Formats formats, Index lanes,
            const Outcome& planning, const Decomposition3& mesh)
      : roster_(std::move(roster)),
        folder_(std::move(folder)),
        formats_(std::move(formats)),
        comm_(mesh.comm),
        outcomes_(*roster_, comm_) {
    const ParallelOptions options{.overlap = false,
                                  .reproducible = mesh.options.reproducible,
                                  .poison_ghosts = mesh.options.poison_ghosts,
                                  .ranks_on_device = mesh.options.ranks_on_device};
    for (Index k = 0; k < lanes; ++k)
      lanes_.emplace_back(*roster_, options, static_cast<int>(lanes));
    const Ensemble& ensemble = roster_->ensemble();
    log::info(fmt::format("{} {}(s), of which each rank runs {} at a time", roster_->size(),
                          ensemble.noun, lanes));
    // Inputs that the members share give their warnings only when they are first read.
    outcomes_.report(planning);
    if (!ensemble.collector) return;
    collector_ = ensemble.collector(comm_);
    comm_.share_failure([&] { roster_->try_until_one_works([&](Index k) { preview(k); }); });
  }

  Index advance(Index most) override {
    const Index lanes = std::ssize(lanes_);
    const Index count = std::min({most, roster_->size() - done_, rounds_ * lanes * comm_.size()});
    std::vector<Index> mine;
    for (Index k = comm_.rank(); k < count; k += comm_.size()) mine.push_back(done_ + k);
    const Stopwatch watch;
    std::vector<Outcome> outcomes;
    comm_.share_failure([&] {
      for (Index first = 0; first < std::ssize(mine); first += lanes) {
        const Index members = std::min(lanes, std::ssize(mine) - first);
        run_round(std::span(mine).subspan(first, members), outcomes);
      }
    });
    const auto rounds_made = static_cast<double>(ceil_divide(count, lanes * comm_.size()));
    const double fitting = rounds_made * batch_seconds / comm_.max(watch.seconds());
    rounds_ = static_cast<Index>(std::clamp<double>(fitting, 1, most_rounds));
    outcomes_.add(outcomes);
    done_ += count;
    return count;
  }

  [[nodiscard]] bool finished() const override { return done_ == roster_->size(); }
  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(done_) / static_cast<double>(roster_->size());
  }
  [[nodiscard]] double time() const override { return outcomes_.time(); }

  std::vector<Variable> variables() override {
    const Axis members = member_axis();
    std::vector<Variable> all = outcomes_.variables(members);
    if (!collector_) return all;
    for (Variable& variable : collector_->variables(members)) all.push_back(std::move(variable));
    return all;
  }

  void restore(const SavedState& saved) override {
    outcomes_.restore(saved);
    if (collector_) collector_->restore(saved);
    done_ = saved.step();
  }

  Results conclude() override { return outcomes_.results(); }

private:
  [[nodiscard]] Axis member_axis() const {
    std::vector<std::string> names;
    for (const Member& member : roster_->ensemble().members) names.push_back(member.name);
    return Axis::labelled(roster_->ensemble().noun, names);
  }

  void preview(Index member) {
    Lane& lane = lanes_.front();
    lane.start(member, roster_->ensemble().preview);
    // Later warnings would be about the preview's results, which are no member's.
    const Outcome set_up = lane.outcome();
    while (lane.advance(1)) continue;
    const Outcome outcome =
        lane.finish([&](const std::vector<Variable>& variables, const Results& results) {
          collector_->prepare(variables, results);
        });
    if (!outcome.error.empty()) throw Error(lane.status(), outcome.error);
    outcomes_.report(set_up);
  }

  /// Allocations and copies wait for the whole device, so the lanes set up and conclude together,
  /// while no steps are queued.
  void run_round(std::span<const Index> members, std::vector<Outcome>& outcomes) {
    {
      const Timed timed("member setup");
      for (std::size_t k = 0; k < members.size(); ++k) lanes_[k].start(members[k]);
    }
    {
      const Timed timed("member steps");
      for (bool any_left = true; std::exchange(any_left, false);) {
        for (std::size_t k = 0; k < members.size(); ++k) {
          any_left |= lanes_[k].advance(members.size() > 1 ? strides_in_turn : 1024);
        }
      }
      device::fence();
    }
    const Timed timed("member results");
    for (std::size_t k = 0; k < members.size(); ++k) {
      outcomes.push_back(
          lanes_[k].finish([&](std::vector<Variable> variables, const Results& results) {
            harvest(members[k], lanes_[k], std::move(variables), results);
          }));
    }
  }

  void harvest(Index member, const Lane& lane, std::vector<Variable> variables,
               const Results& results) {
    if (collector_) collector_->add(member, variables, results);
    std::erase_if(variables, [&](const Variable& variable) {
      return (variable.uses & Variable::result) == 0 || !roster_->ensemble().keeps(variable);
    });
    if (variables.empty()) return;
    formats_.write_member(folder_, member, variables, lane.header());
  }

  std::shared_ptr<const Roster> roster_;
  RunFolder folder_;
  Formats formats_;
  Communicator comm_;
  Outcomes outcomes_;
  std::deque<Lane> lanes_;
  std::unique_ptr<Collector> collector_;
  Index rounds_ = 1;
  Index done_ = 0;
};

/// Plans every member, and returns a line for each that cannot run. A rehearsal may take seconds,
/// so they end with the first that succeeds.
std::vector<std::string> check_members(const Roster& roster) {
  std::vector<std::string> lines;
  for (Index member = 0; member < roster.size(); ++member) {
    try {
      in_silence([&] {
        const Case loaded = roster.plan(roster.parameters(member));
        const bool is_first_sound = std::ssize(lines) == member;
        if (is_first_sound && loaded.plan.rehearse) loaded.plan.rehearse();
      });
    } catch (const Error& error) {
      lines.push_back(fmt::format("{} will fail: {}", roster.label(member), error.what()));
    }
  }
  if (std::ssize(lines) == roster.size()) throw InputError({}, lines.front());
  lines.push_back(fmt::format("{} of the {} {}(s) can run", roster.size() - std::ssize(lines),
                              roster.size(), roster.ensemble().noun));
  return lines;
}

}  // namespace

Plan3 plan_ensemble(const std::shared_ptr<const Roster>& roster, const Parameters& parameters,
                    const std::filesystem::path& folder, const Communicator& comm) {
  Plan3 plan;
  Index lanes = 1;
  Outcome planning;
  const auto plan_like = [&](Index member) {
    const Case loaded = roster->plan(roster->parameters(member));
    planning.member = member;
    const Layout layout = lay_out(loaded, 1);
    lanes = parameters.has("ensemble.at_once") ? parameters.integer("ensemble.at_once")
                                               : lanes_to_fill_device(loaded.plan.cells);
    lanes = std::min(lanes, ceil_divide<Index>(roster->size(), comm.size()));
    const auto cells = static_cast<double>(loaded.plan.cells.count());
    plan.cells = loaded.plan.cells;
    plan.bytes_per_rank = static_cast<double>(lanes) * layout.bytes_per_rank;
    plan.host_bytes_per_rank = static_cast<double>(lanes) * layout.host_bytes_per_rank +
                               cells * roster->ensemble().collector_bytes_per_cell;
  };
  comm.share_failure(
      [&] { planning.warnings = in_silence([&] { roster->try_until_one_works(plan_like); }); });
  plan.stride = most_rounds * lanes * comm.size();
  plan.rehearse = [=] { return check_members(*roster); };
  plan.create = [=](const Decomposition3& mesh) {
    return std::make_unique<Scheduler>(roster, RunFolder(folder), Formats(parameters), lanes,
                                       planning, mesh);
  };
  return plan;
}

}  // namespace miniapp::app
