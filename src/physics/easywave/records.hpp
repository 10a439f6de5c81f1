#pragma once

#include "core/plugin.hpp"
#include "physics/easywave/ocean.hpp"
#include "physics/easywave/pois.hpp"
#include "physics/easywave/timetable.hpp"

namespace miniapp::easywave {

/// What is recorded at the points of interest. Each rank keeps the series of those that it owns,
/// on its device, until they are asked for.
class Records {
public:
  struct Extremes {
    /// In seconds; NaN if the wave has not come.
    float arrival;
    /// Amplified, if the point asks for that.
    double peak;
  };

  Records(const Parameters& parameters, Pois pois, const Timetable& timetable, Decomposition mesh);

  [[nodiscard]] const Pois& pois() const { return pois_; }
  /// Adds the gauges that the series need.
  void install(OceanSetup& setup) const;

  /// A sample precedes the step with its label.
  [[nodiscard]] Index samples_after(Index steps) const;
  [[nodiscard]] double seconds_between_samples() const { return timetable_.seconds(every_); }

  // All these are collective. What they return is on the root alone.

  /// A row for each sample, and a column for each point.
  [[nodiscard]] std::vector<float> series(const Ocean& ocean, Index samples) const;
  void restore_series(const Ocean& ocean, const SavedState& saved) const;
  [[nodiscard]] std::vector<Extremes> extremes(const Ocean& ocean) const;

private:
  Pois pois_;
  Timetable timetable_;
  Decomposition mesh_;
  /// Steps between two samples; 0 for no series.
  Index every_ = 0;
  /// For each rank, the numbers of its points, in rising rows.
  std::vector<std::vector<Index>> owned_;
};

}  // namespace miniapp::easywave
