#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/plugin/results.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp {

class Simulation;
struct Ensemble;

/// A mesh besides a plan's own, such as a nested grid. The plug-in cuts it itself.
struct FurtherMesh {
  /// The banner shows both.
  std::string name;
  std::string description;
  Extent cells;
  double bytes_per_cell = 0;
};

/// What a case will need, known before anything large is allocated.
template <int D>
struct PlanOf {
  ExtentOf<D> cells;
  PeriodicityOf<D> periodic{};
  int halo = 0;
  double bytes_per_cell = 0;  ///< In device memory, for owned and ghost cells alike.
  double bytes_per_rank = 0;  ///< In device memory, whatever the subdomain's size.
  /// Work without a mesh is split along the last axis alone.
  bool split_rows_only = false;
  /// The fewest steps worth making between two looks at the clock.
  Index stride = 1;
  /// Where cells differ in cost: the cuts for a split, in place of even ones. Collective.
  std::function<PartitionOf<D>(const SplitOf<D>&)> partition{};
  /// For a dry run alone: makes the checks that `create` would, in little memory and without
  /// Kokkos, and returns lines to show. Collective.
  std::function<std::vector<std::string>()> rehearse{};
  /// In host memory, such as results and time series. On a CPU they add to the device's.
  double host_bytes_per_cell = 0;
  double host_bytes_per_rank = 0;
  /// Device memory for buffers that shrink if it is not free. It is planned, but not required.
  double optional_bytes_per_rank = 0;
  /// If set, it is used in place of `Plugin::create`. It can capture what `plan` has read, so that
  /// inputs are read once. It may be called again with other cuts, so it must leave what it has
  /// captured unchanged. Collective.
  std::function<std::unique_ptr<Simulation>(const DecompositionOf<D>&)> create{};
  /// Their memory is planned as if they were spread evenly over the ranks.
  std::vector<FurtherMesh> further_meshes{};
};

using Plan = PlanOf<2>;
using Plan3 = PlanOf<3>;

Plan3 to_3d(const Plan& plan);

/// What a checkpoint holds: the variables marked for it, as they were after one step.
class SavedState {
public:
  virtual ~SavedState() = default;

  [[nodiscard]] virtual Index step() const = 0;
  /// The global shape of a variable. A 1-D one is a single row.
  [[nodiscard]] virtual Extent shape(const std::string& name) const = 0;
  /// The same with z, which is 1 unless the variable is 3-D.
  [[nodiscard]] virtual Extent3 shape3(const std::string& name) const { return to_3d(shape(name)); }
  /// Fills the slab with its part of a variable. Collective; slabs may overlap or be empty.
  virtual void read(const std::string& name, const Slab& slab) const = 0;

  /// The whole of a 1-D variable, on every rank.
  template <class T>
  [[nodiscard]] std::vector<T> read_list(const std::string& name) const {
    std::vector<T> values(shape(name).x);
    read(name, Slab::of(box_of(shape(name)), values.data(), shape(name).x));
    return values;
  }
};

/// A run in progress. All ranks make every call together.
class Simulation {
public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// Makes at least one step and at most `most`; returns how many.
  virtual Index advance(Index most) = 0;
  [[nodiscard]] virtual bool finished() const = 0;
  /// From 0 to 1, for the progress display.
  [[nodiscard]] virtual double fraction_done() const = 0;
  /// The simulated time, which labels snapshots.
  [[nodiscard]] virtual double time() const = 0;

  /// The present state, valid until the next step.
  virtual std::vector<Variable> variables() = 0;
  /// Takes up a stopped run, which may have had other ranks. Called before the first step.
  virtual void restore(const SavedState& saved) = 0;
  /// It is called once, after the last step, and may write an original program's final files.
  virtual Results conclude() = 0;
};

/// A way to give a case in an original program's terms.
struct OriginalForm {
  /// The first argument that selects it: a word such as "jacobi", or an ending such as ".in".
  std::string selector;
  /// One line for --help.
  std::string usage;
  /// Turns the arguments, that first one included, into the keys of a case. Collective.
  std::function<Setting(const std::vector<std::string>&, const Communicator&)> translate;
  /// Records an error where the original program would. One rank calls it; it must not throw.
  std::function<void(const std::exception&)> report_failure{};
  /// Flags that select it too, as the first argument. Those with two dashes reach `translate`,
  /// although the program refuses other options that it does not know.
  std::vector<std::string> flags{};
  /// If there is no argument and this file is in the working folder, it is the one argument.
  std::string default_input{};
};

struct Plugin {
  std::string name;
  std::string summary;
  Schema schema;
  /// It also refuses what the schema cannot see. It is collective, and must not use Kokkos.
  std::function<Plan(const Parameters&, const Communicator&)> plan{};
  /// It may be left out if every plan has a `create` of its own.
  std::function<std::unique_ptr<Simulation>(const Parameters&, const Decomposition&)> create{};
  /// For weak scaling: sets the keys that make the case `factor` times as large.
  std::function<void(const Parameters&, Index factor, Setting& keys)> enlarge{};
  std::vector<OriginalForm> original_forms{};
  /// They replace `plan` and `create` if `mesh.cells` has three numbers, or if there is no `plan`.
  std::function<Plan3(const Parameters&, const Communicator&)> plan3{};
  std::function<std::unique_ptr<Simulation>(const Parameters&, const Decomposition3&)> create3{};
  /// Returns the runs that the case stands for, or null if it is a single run. Collective.
  std::function<std::shared_ptr<Ensemble>(const Parameters&, const Communicator&)> ensemble{};
};

/// Sorted by name.
const std::vector<Plugin>& plugins();

/// A plug-in joins the program by defining one of these at namespace scope.
struct Registration {
  explicit Registration(Plugin plugin);
};

}  // namespace miniapp
