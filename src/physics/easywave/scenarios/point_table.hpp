#pragma once

#include <string>
#include <utility>
#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/scenarios/keys.hpp"

namespace miniapp::easywave {

/// Each scenario's crest and arrival time at each point of interest, and the points' hazard.
class PointTable {
public:
  /// `points` is any scenario's table of points. `rates` may be empty.
  PointTable(const std::vector<Results::Record>& points, Index scenarios, std::vector<double> rates,
             HazardLevels levels, Communicator comm);

  void add(Index scenario, const std::vector<Results::Record>& points);

  // These are collective.
  [[nodiscard]] std::vector<Variable> variables(const Axis& scenarios);
  void restore(const SavedState& saved);

private:
  struct Entry {
    Index place;
    float peak;
    float arrival;
  };

  void compute_hazard(Index point);
  [[nodiscard]] Slab on_root(std::vector<float>& table, Index rows) const;

  Index scenarios_;
  std::vector<double> rates_;
  HazardLevels levels_;
  Communicator comm_;
  std::vector<std::string> names_;
  bool is_cartesian_;
  std::vector<double> xs_;
  std::vector<double> ys_;
  /// What this rank has yet to hand to the root, which alone has the tables below.
  std::vector<Entry> pending_;
  std::vector<float> peaks_;
  std::vector<float> arrivals_;
  std::vector<float> curves_;
  std::vector<float> hazard_;
};

}  // namespace miniapp::easywave
