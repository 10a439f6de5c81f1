#include "miniapp/detail/balance/rebalancing.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "miniapp/detail/balance/saved_in_memory.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp::balance {
namespace {

/// Keeps a restart from repeating the set-up's messages.
class Silence {
public:
  Silence() : was_root_(std::exchange(this_run().console.is_root, false)) {}
  ~Silence() { this_run().console.is_root = was_root_; }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

private:
  bool was_root_;
};

double largest_cells(const Partition& partition) {
  return static_cast<double>(box_of(partition.largest_box()).cells());
}

class Rebalanced : public Simulation {
public:
  Rebalanced(Rebalancing plan, const Decomposition& mesh)
      : plan_(std::move(plan)), comm_(mesh.comm), ranks_on_device_(mesh.options.ranks_on_device) {
    for (const MovableMesh& movable : plan_.meshes) partitions_.push_back(movable.partition);
    simulation_ = plan_.create(partitions_);
    plan_look();
  }

  Index advance(Index most) override {
    if (!plan_.is_enabled || comm_.size() == 1) return simulation_->advance(most);
    Index made = 0;
    while (made < most && !finished()) {
      if (step_ == next_look_) look();
      const Index count = simulation_->advance(std::min(most - made, next_look_ - step_));
      made += count;
      step_ += count;
    }
    return made;
  }

  [[nodiscard]] bool finished() const override { return simulation_->finished(); }
  [[nodiscard]] double fraction_done() const override { return simulation_->fraction_done(); }
  [[nodiscard]] double time() const override { return simulation_->time(); }
  std::vector<Variable> variables() override { return simulation_->variables(); }

  void restore(const SavedState& saved) override {
    simulation_->restore(saved);
    first_step_ = last_cut_ = step_ = saved.step();
    plan_look();
  }

  Results conclude() override {
    Results results = simulation_->conclude();
    count_work();
    const double possible = comm_.sum(mine_.possible);
    if (possible == 0) return results;
    const double done = comm_.sum(mine_.done);
    results.values.emplace_back("computed_fraction", done / possible);
    results.values.emplace_back("work_imbalance", done > 0 ? busiest_ * comm_.size() / done : 1);
    results.values.emplace_back("rebalances", restarts_);
    // A sweep counts the memory traffic of every cell, so the skipped ones are taken off here.
    traffic().memory_bytes *= mine_.possible > 0 ? mine_.done / mine_.possible : 0;
    return results;
  }

private:
  /// Work spreads ever more slowly in proportion, so the looks may come ever more seldom.
  void plan_look() {
    constexpr Index fewest_steps = 32;
    next_look_ = round_up(step_ + std::max(fewest_steps, (step_ - first_step_) / 6), plan_.stride);
  }

  void look() {
    const Timed timed("rebalance");
    std::vector<Workload> workloads = simulation_->workloads();
    for (Workload& workload : workloads) workload.add_up(comm_);
    const std::vector<Workload> earlier = std::exchange(workloads_, std::move(workloads));
    const auto interval = static_cast<double>(step_ - std::exchange(last_look_, step_));
    plan_look();
    if (earlier.empty()) return;
    std::vector<double> rates(earlier.size());
    for (std::size_t k = 0; k < earlier.size(); ++k) {
      rates[k] = std::max(workloads_[k].active() - earlier[k].active(), 0.0) / interval;
    }
    const auto better = better_partitions(earlier, rates);
    // The all-reduce makes sure that all ranks act alike.
    if (!comm_.any(!better || !has_room_for(*better) || is_too_soon())) restart(*better);
  }

  [[nodiscard]] double steps_left() const {
    return static_cast<double>(step_) * (1 / fraction_done() - 1);
  }

  /// Returns the steps for which new cuts are made: until the work has grown by a half, or the run
  /// ends.
  [[nodiscard]] double horizon(const std::vector<double>& rates) const {
    const double rate = std::reduce(rates.begin(), rates.end());
    double active = 0;
    for (const Workload& workload : workloads_) active += workload.active();
    return rate > 0 ? std::min(steps_left(), 0.5 * active / rate) : steps_left();
  }

  [[nodiscard]] std::optional<std::vector<Partition>> better_partitions(
      const std::vector<Workload>& earlier, const std::vector<double>& rates) const {
    const double ahead = horizon(rates);
    // Cuts that have been poor for long would stay so beyond the horizon, for about as long again.
    const double steps = std::min(steps_left(), ahead + static_cast<double>(step_ - last_cut_));
    std::vector<CostMap> costs;
    std::vector<double> loads(comm_.size());
    double least_restart = 0;
    for (std::size_t k = 0; k < workloads_.size(); ++k) {
      const MovableMesh& mesh = plan_.meshes[k];
      costs.push_back(workloads_[k].forecast(rates[k] * ahead, &earlier[k]));
      std::ranges::transform(loads, costs_of(partitions_[k], costs[k], mesh.rules, comm_.size()),
                             loads.begin(), std::plus());
      least_restart += mesh.restart_cost * box_of(costs[k].cells()).cells() / comm_.size();
    }
    const double busiest = std::ranges::max(loads);
    const double mean = std::reduce(loads.begin(), loads.end()) / comm_.size();
    if ((busiest - mean) * steps <= least_restart) return std::nullopt;

    std::vector<Partition> better;
    std::ranges::fill(loads, 0);
    double restart = 0;
    for (std::size_t k = 0; k < costs.size(); ++k) {
      better.push_back(balanced_partition(costs[k], plan_.meshes[k].rules, loads));
      restart += plan_.meshes[k].restart_cost * largest_cells(better.back());
    }
    if ((busiest - std::ranges::max(loads)) * steps <= restart) return std::nullopt;
    return better;
  }

  /// Boxes with little work grow large. The state also lies in host memory during a restart, where
  /// it takes at most half of a mesh's bytes, since second buffers are not saved.
  [[nodiscard]] bool has_room_for(const std::vector<Partition>& partitions) const {
    const auto bytes_with = [&](const std::vector<Partition>& all) {
      double bytes = 0;
      for (std::size_t k = 0; k < all.size(); ++k) {
        bytes += plan_.meshes[k].bytes_per_cell * all[k].box(comm_.rank()).cells();
      }
      return bytes;
    };
    const double held = bytes_with(partitions_);
    const double more = bytes_with(partitions) - held;
    const double on_host = held / 2 + (device::is_gpu() ? 0 : more);
    constexpr double margin = 1.25;
    return margin * more * ranks_on_device_ <= device::free_memory() &&
           margin * on_host * ranks_on_node_ <= available_host_memory() &&
           margin * on_host <= available_process_memory();
  }

  /// The cost model cannot know of a slow disk or a large text file. A restart that has turned out
  /// slow therefore waits until the steps since have taken ten times as long.
  [[nodiscard]] bool is_too_soon() const {
    return restart_seconds_ > 1 && since_restart_.seconds() < 10 * restart_seconds_;
  }

  void restart(const std::vector<Partition>& partitions) {
    const Stopwatch watch;
    const Silence silence;
    count_work();
    const Traffic before = traffic();
    const SavedInMemory saved(comm_, simulation_->variables(), step_);
    simulation_.reset();
    partitions_ = partitions;
    simulation_ = plan_.create(partitions_);
    simulation_->restore(saved);
    traffic() = before;
    ++restarts_;
    last_cut_ = step_;
    restart_seconds_ = watch.seconds();
    since_restart_ = {};
  }

  /// Ranks wait for the busiest one under each set of cuts, so its work is summed over the sets.
  void count_work() {
    const Movable::Work work = simulation_->work();
    mine_ = {mine_.done + work.done, mine_.possible + work.possible};
    busiest_ += comm_.max(work.done);
  }

  Rebalancing plan_;
  Communicator comm_;
  int ranks_on_device_;
  int ranks_on_node_ = comm_.node().size();
  std::vector<Partition> partitions_;
  std::unique_ptr<Movable> simulation_;
  Index first_step_ = 0;
  Index step_ = 0;
  Index last_look_ = 0;
  Index next_look_ = 0;
  Index last_cut_ = 0;
  /// They are those of the last look.
  std::vector<Workload> workloads_;
  Movable::Work mine_;
  double busiest_ = 0;
  Index restarts_ = 0;
  double restart_seconds_ = 0;
  Stopwatch since_restart_;
};

}  // namespace

std::unique_ptr<Simulation> rebalanced(Rebalancing plan, const Decomposition& mesh) {
  return std::make_unique<Rebalanced>(std::move(plan), mesh);
}

}  // namespace miniapp::balance
