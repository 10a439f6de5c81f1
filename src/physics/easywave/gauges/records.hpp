#pragma once

#include <limits>
#include <map>

#include <miniapp/plugin.hpp>
#include <miniapp/series.hpp>

#include "easywave/gauges/pois.hpp"
#include "easywave/inputs.hpp"
#include "easywave/ocean/ocean.hpp"
#include "easywave/source/rupture.hpp"

namespace miniapp::easywave {

/// Records the time series, the arrival time and the maximum height at each point of interest.
class Records {
public:
  struct Extremes {
    /// The arrival time is in seconds, and NaN if the wave has not come.
    float arrival;
    /// The maximum height includes the point's gain.
    double peak;
    /// The sea floor's uplift does not include the gain.
    double floor = 0;
    /// These refer to the height above the moving floor. They come from the time series, and are
    /// NaN without one or where the floor does not move.
    double relative_arrival = std::numeric_limits<double>::quiet_NaN();
    double relative_peak = std::numeric_limits<double>::quiet_NaN();
  };

  /// Estimates the size of all of a case's time series, for its plan.
  static double series_bytes(const Inputs& inputs, const Timetable& timetable);

  Records(const Parameters& parameters, Pois pois, const Timetable& timetable,
          const Decomposition& mesh);

  [[nodiscard]] const Pois& pois() const { return pois_; }
  /// Hands the time series to the ocean's set-up, and notes how its uplifts move the points.
  void install(OceanSetup& setup);

  /// Returns the samples taken in so many steps. A sample is taken just before the step of its
  /// time.
  [[nodiscard]] Index samples_after(Index steps) const;
  [[nodiscard]] double seconds_between_samples() const { return timetable_.seconds(every_); }
  [[nodiscard]] TimeSeries<float>& series() { return series_; }

  /// Returns each point's extremes on the root. Collective.
  [[nodiscard]] std::vector<Extremes> extremes(const Ocean& ocean) const;
  /// Does the same at the end of the run, and adds the values relative to the floor.
  [[nodiscard]] std::vector<Extremes> final_extremes(const Ocean& ocean,
                                                     const Rupture& rupture) const;

private:
  [[nodiscard]] std::vector<Extremes> own_extremes(const Ocean& ocean) const;

  Pois pois_;
  Timetable timetable_;
  /// The number of steps between two samples, or 0 if there is no series.
  Index every_;
  TimeSeries<float> series_;
  /// Maps each of this rank's points whose floor moves, by its place in `own_points`, to its uplift
  /// per step in each phase.
  std::map<Index, std::vector<float>> floors_;
  float arrival_threshold_ = 0;
};

}  // namespace miniapp::easywave
