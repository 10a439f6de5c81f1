#pragma once

#include <limits>
#include <map>

#include <miniapp/plugin.hpp>

#include "easywave/gauges/pois.hpp"
#include "easywave/inputs.hpp"
#include "easywave/ocean/ocean.hpp"
#include "easywave/source/rupture.hpp"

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
    /// How far the sea floor has moved; not amplified.
    double floor = 0;
    /// As the first two, for the height above the moving floor. Only a point whose floor moves has
    /// them, and they come from its series; without one they are NaN.
    double relative_arrival = std::numeric_limits<double>::quiet_NaN();
    double relative_peak = std::numeric_limits<double>::quiet_NaN();
  };

  /// Estimates the size of all of a case's time series, for its plan.
  static double series_bytes(const Inputs& inputs, const Timetable& timetable);

  Records(const Parameters& parameters, Pois pois, const Timetable& timetable, Decomposition mesh);

  [[nodiscard]] const Pois& pois() const { return pois_; }
  /// Adds the gauges that the series need, and notes how the uplifts move the points.
  void install(OceanSetup& setup);

  /// A sample precedes the step with its label.
  [[nodiscard]] Index samples_after(Index steps) const;
  [[nodiscard]] double seconds_between_samples() const { return timetable_.seconds(every_); }

  // All these are collective. What they return is on the root alone.

  /// A row for each sample, and a column for each point.
  [[nodiscard]] std::span<float> series(const Ocean& ocean, Index samples);
  void restore_series(const Ocean& ocean, const SavedState& saved) const;
  [[nodiscard]] std::vector<Extremes> extremes(const Ocean& ocean) const;
  /// The same at the end of the run, with what is relative to the floor.
  [[nodiscard]] std::vector<Extremes> final_extremes(const Ocean& ocean,
                                                     const Rupture& rupture) const;

private:
  [[nodiscard]] std::vector<Extremes> own_extremes(const Ocean& ocean) const;
  [[nodiscard]] std::vector<Extremes> gathered(const std::vector<Extremes>& mine) const;

  Pois pois_;
  Timetable timetable_;
  Decomposition mesh_;
  /// Steps between two samples; 0 for no series.
  Index every_ = 0;
  /// For each rank, the numbers of its points, in rising rows.
  std::vector<std::vector<Index>> owned_;
  /// For those of this rank's points whose floor moves, by their place in its list: the uplift in
  /// one step of each phase.
  std::map<Index, std::vector<float>> floors_;
  float arrival_threshold_ = 0;
  /// The samples that have been gathered, and on the root their values.
  Index gathered_ = 0;
  std::vector<float> table_;
};

}  // namespace miniapp::easywave
