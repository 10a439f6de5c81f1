#pragma once

// One grid of the nonlinear model: its state on the device, its steps and its results.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/coast/case/setup.hpp"
#include "easywave/coast/maps.hpp"
#include "easywave/coast/scheme/cfl.hpp"
#include "easywave/coast/scheme/stepper.hpp"

namespace miniapp::easywave::coast {

/// The surface and the bed are measured from the sea level, and a dry cell has its surface on its
/// bed. A rank may own no cells. All functions that are not const are collective.
class Grid {
public:
  Grid(const Model& model, GridSetup setup, const Decomposition& mesh);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() = default;

  /// Makes `count` steps from the time `origin + first·step`. It does not wait for the device.
  void advance(double origin, double step, Index count, Index first = 0) {
    advance({origin, step, first, first + count}, first, count);
  }
  /// Makes some of the steps over which the outer faces' levels go from `before` to `after`.
  void advance(const Steps& span, Index first, Index count);
  /// Moves the bed, and the water on it, by one of the set-up's uplifts.
  void add_uplift(Index phase);

  /// Returns the longest step that suits the present flow. It waits for the device.
  [[nodiscard]] double longest_step();
  /// Does the same, but throws a CheckError if the flow has made the last `step` unstable.
  double longest_step(double step, double time);

  /// Returns a side's outer faces in device memory, by global row or column. Every rank has them
  /// all, and reads those of its own cells and ghost cells.
  [[nodiscard]] OuterFace* faces(Side side) const {
    return faces_.data() + first_face(side, mesh_.cells());
  }
  [[nodiscard]] GridView view() const;
  /// Updates one layer of the view's ghost cells.
  void fill_ghosts();
  /// Reports that the flow has been changed through the view, within these local cells.
  void touch(const Box& cells);

  [[nodiscard]] std::vector<Variable> variables();
  void restore(const SavedState& saved);
  /// Returns the extremes, the flooded area and the volume balance.
  [[nodiscard]] Results::Record summary();

  [[nodiscard]] const ActiveBlocks& blocks() const { return blocks_; }
  /// Return the steps made since the set-up, and the cell updates in them that were not skipped.
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] double updates() const { return blocks_.updates(steps_); }
  [[nodiscard]] const Decomposition& mesh() const { return mesh_; }
  [[nodiscard]] const io::Lattice& lattice() const { return geometry_.lattice; }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  /// It is empty for the outermost grid.
  [[nodiscard]] std::string name() const { return prefix_.substr(0, prefix_.size() - 1); }

private:
  [[nodiscard]] StepSettings settings() const;
  [[nodiscard]] FlowLimits limits();
  /// Returns the volume that has left through each outer face.
  [[nodiscard]] std::vector<double> outflows() const;
  void spread_bed();

  Model model_;
  Decomposition mesh_;
  Geometry geometry_;
  std::string prefix_;
  Boundaries boundaries_;
  State state_;
  Maps maps_;
  Kokkos::View<RowMetric*, MemorySpace> rows_;
  Kokkos::View<OuterFace*, MemorySpace> faces_;
  std::vector<Uplift> uplifts_;
  ActiveBlocks blocks_;
  /// The local cells that something other than a step has changed since the blocks were updated.
  std::optional<Box> touched_;
  std::unique_ptr<Stepper> stepper_;
  halo::Exchange<float> neighbours_;
  halo::Exchange<float> whole_halo_;
  std::vector<double> saved_outflows_;
  Index steps_ = 0;
  Index next_block_update_ = 0;
};

}  // namespace miniapp::easywave::coast
