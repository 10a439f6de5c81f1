#pragma once

// The tree of nested grids. After each step of a grid, its children catch up with it in steps of
// their own, and so on down (subcycling: M. J. Berger and J. Oliger (1984), J. Comput. Phys. 53).

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <miniapp/balance.hpp>

#include "easywave/balance/groundwork.hpp"
#include "easywave/coast/grid.hpp"
#include "easywave/nests/sea.hpp"
#include "easywave/nests/two_way/growth_guard.hpp"

namespace miniapp::easywave::nests {

/// The grid around all nests, which its own model advances.
struct Outermost {
  /// It borrows a grid of the nonlinear model.
  static Outermost of(coast::Grid& grid);

  Parent parent;
  std::function<Sea()> sea;
  /// It is null in the linear model.
  coast::Grid* grid = nullptr;
};

/// All functions that are not const are collective. A case may have no nests.
class Nests {
public:
  Nests(const Inputs& inputs, Outermost outermost, std::vector<coast::GridSetup> setups,
        const Meshes& meshes);
  Nests(const Nests&) = delete;
  Nests& operator=(const Nests&) = delete;
  ~Nests();

  [[nodiscard]] bool empty() const { return nests_.empty(); }
  /// Returns the grids of the nonlinear model, each after its parent.
  [[nodiscard]] std::vector<coast::Grid*> grids() const;
  /// Returns the part of its flow's limit that the outermost grid's step may take. Two-way coupling
  /// is stable only below a Courant number of 0.7, and that limit is 0.9 for low waves.
  [[nodiscard]] double step_share() const { return guard_ ? 0.7 : 1; }

  /// These go before and after each step of the outermost grid, which begins at `start`.
  void prepare(double start);
  void follow(double start, double step);
  /// Must go with each uplift of the outermost grid.
  void add_uplift(Index phase);

  void add_variables(std::vector<Variable>& variables);
  void restore(const SavedState& saved);
  /// Checks the last steps, and adds the table `nests`.
  void conclude(double time, Results& results);

  /// These add the nests' share to the outermost grid's.
  [[nodiscard]] std::vector<balance::Workload> workloads(balance::Workload outermost) const;
  [[nodiscard]] balance::Movable::Work work(balance::Movable::Work outermost) const;

private:
  struct Nest;

  /// Grids are numbered as in the layout, in which 0 is the outermost.
  [[nodiscard]] Nest& nest(std::size_t grid) const { return *nests_[grid - 1]; }
  [[nodiscard]] coast::Grid* nonlinear(std::size_t grid) const;
  [[nodiscard]] Sea sea_of(std::size_t grid) const;
  /// Lets a grid's children see it anew, after something other than a step has changed it.
  void look_at(std::size_t grid);
  /// Brings a grid's children through the step that it has just made.
  void catch_up(std::size_t grid, double start, double step);
  void subcycle(std::size_t grid, double start, double parent_step);
  void check_step(std::size_t grid, double time);

  Layout layout_;
  Outermost outermost_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<std::unique_ptr<Nest>> nests_;
  std::optional<GrowthGuard> guard_;
  /// The nests have yet to see the flow that the set-up, a resume or an uplift has left.
  bool is_unseen_ = true;
};

}  // namespace miniapp::easywave::nests
