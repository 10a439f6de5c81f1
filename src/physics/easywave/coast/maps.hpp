#pragma once

// The results of one grid: its arrays for the output and the checkpoints, and its summary.

#include <functional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/coast/scheme/state.hpp"

namespace miniapp::easywave::coast {

/// Maps that follow from others are made on the host, a few rows at a time, and take no memory.
class Maps {
public:
  /// It borrows the state, which must be the initial one. Collective.
  Maps(const Model& model, const Geometry& geometry, std::string prefix, const State& state,
       Decomposition mesh);

  [[nodiscard]] std::vector<Variable> variables() const;
  void restore(const SavedState& saved) const;
  /// `outflow` is the volume that has left through the boundary. Collective.
  [[nodiscard]] Results::Record summary(double outflow) const;

private:
  /// One cell's values, with the surface and the bed measured from the sea level.
  struct Cell {
    double surface;
    double bed;
    double peak;
    bool is_land;
  };
  using Visitor = std::function<void(Index x, Index y, const Cell& cell)>;

  void visit(const Box& cells, const Visitor& visitor) const;
  [[nodiscard]] std::vector<Axis> axes() const;
  [[nodiscard]] std::vector<Variable> stored() const;
  [[nodiscard]] double volume() const;

  Model model_;
  Geometry geometry_;
  std::string prefix_;
  const State* state_;
  Decomposition mesh_;
  /// Land is what was dry at the start. There is one bit for each owned cell.
  std::vector<bool> is_land_;
  double first_volume_ = 0;
};

}  // namespace miniapp::easywave::coast
