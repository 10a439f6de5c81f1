#pragma once

// The points of interest of the nonlinear model. Each lies in the cell that holds it, wet or dry,
// on the finest grid there.

#include <string>
#include <vector>

#include <miniapp/series.hpp>

#include "easywave/coast/grid.hpp"
#include "easywave/gauges/pois.hpp"

namespace miniapp::easywave::coast {

/// All functions are collective.
class Gauges {
public:
  /// It borrows the grids, among which each nest follows its parent. There is room for `capacity`
  /// samples, which are `interval` seconds apart. The prefix leads the names of variables and axes.
  Gauges(const std::vector<Poi>& pois, std::vector<Grid*> grids, Index capacity, double interval,
         std::string prefix = {});

  /// Takes one sample, for which all grids must be at the same time.
  void record(Index sample);
  [[nodiscard]] std::vector<Variable> variables(Index samples);
  void restore(const SavedState& saved);
  /// Returns each point's place and extremes, on the root, and adds those to the variables. It is
  /// called once.
  [[nodiscard]] std::vector<Results::Record> table(Index samples);

  enum Quantity { level, flow_depth, east_velocity, north_velocity, quantities };
  static_assert(quantities == series_per_gauge);
  /// One of this rank's points, by its local cell and its place among the rank's series.
  struct Probe {
    int i;
    int j;
    int place;
  };

private:
  struct Point {
    std::string name;
    std::size_t grid;
    Box cell;
  };

  void place(const Poi& poi);

  std::vector<Grid*> grids_;
  double interval_;
  std::string prefix_;
  std::vector<Point> points_;
  /// These are the centres of the points' cells.
  std::vector<double> xs_;
  std::vector<double> ys_;
  std::vector<TimeSeries<float>> series_;
  std::vector<Kokkos::View<Probe*, MemorySpace>> probes_;
  bool has_series_ = false;
  bool has_extremes_ = false;
  std::vector<double> peaks_;
  std::vector<double> arrivals_;
};

}  // namespace miniapp::easywave::coast
