#include "easywave/scenarios/point_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include <miniapp/text.hpp>

namespace miniapp::easywave {
namespace {

constexpr const char* peaks_name = "poi_ssh_max";
constexpr const char* arrivals_name = "poi_arrival_time";

template <class T>
const T* find_value(const Results::Record& record, const std::string& name) {
  const auto found = std::ranges::find(record, name, &Results::Record::value_type::first);
  return found == record.end() ? nullptr : &std::get<T>(found->second);
}

}  // namespace

PointTable::PointTable(const std::vector<Results::Record>& points, Index scenarios,
                       std::vector<double> rates, HazardLevels levels, Communicator comm)
    : scenarios_(scenarios),
      rates_(std::move(rates)),
      levels_(std::move(levels)),
      comm_(std::move(comm)),
      is_cartesian_(find_value<double>(points.front(), "x") != nullptr) {
  for (const Results::Record& point : points) {
    names_.push_back(*find_value<std::string>(point, "name"));
    xs_.push_back(*find_value<double>(point, is_cartesian_ ? "x" : "lon"));
    ys_.push_back(*find_value<double>(point, is_cartesian_ ? "y" : "lat"));
  }
  if (!comm_.is_root()) return;
  peaks_.assign(scenarios * points.size(), std::numeric_limits<float>::quiet_NaN());
  arrivals_ = peaks_;
  curves_.resize(levels_.heights.size() * points.size());
  hazard_.resize(levels_.periods.size() * points.size());
}

void PointTable::add(Index scenario, const std::vector<Results::Record>& points) {
  Index place = scenario * std::ssize(names_);
  for (const Results::Record& point : points) {
    pending_.push_back({place++, static_cast<float>(*find_value<double>(point, "ssh_max")),
                        static_cast<float>(*find_value<double>(point, "arrival_time"))});
  }
}

/// The table has every crest, so a point's hazard needs no interpolation. It is the greatest height
/// that is reached at least once in the return period, or 0 if none is.
void PointTable::compute_hazard(Index point) {
  const Index points = std::ssize(names_);
  std::vector<std::pair<float, double>> crests;
  for (Index scenario = 0; scenario < scenarios_; ++scenario) {
    const float peak = peaks_[scenario * points + point];
    if (!std::isnan(peak)) crests.emplace_back(peak, rates_[scenario]);
  }
  std::ranges::sort(crests, std::greater());
  std::vector<double> rate_of_highest{0};
  for (const auto& crest : crests) rate_of_highest.push_back(rate_of_highest.back() + crest.second);
  for (Index level = 0; level < std::ssize(levels_.heights); ++level) {
    const auto lower = std::ranges::partition_point(
        crests, [&](const auto& crest) { return crest.first > levels_.heights[level]; });
    curves_[level * points + point] = static_cast<float>(rate_of_highest[lower - crests.begin()]);
  }
  for (Index k = 0; k < std::ssize(levels_.periods); ++k) {
    // Ten rates of 0.001 must count as 0.01, however they have been rounded.
    const double wanted = (1 - 1e-6) / levels_.periods[k];
    const Index count = std::ranges::lower_bound(rate_of_highest, wanted) - rate_of_highest.begin();
    hazard_[k * points + point] = count <= std::ssize(crests) ? crests[count - 1].first : 0;
  }
}

Slab PointTable::on_root(std::vector<float>& table, Index rows) const {
  const Index points = std::ssize(names_);
  return Slab::of(comm_.is_root() ? Box{0, points, 0, rows} : Box{}, table.data(), points);
}

std::vector<Variable> PointTable::variables(const Axis& scenarios) {
  for (const Entry& entry : comm_.gather(std::exchange(pending_, {}))) {
    peaks_[entry.place] = entry.peak;
    arrivals_[entry.place] = entry.arrival;
  }
  Axis pois = Axis::labelled("poi", names_);
  pois.attributes = {{"long_name", "Point of interest"}, {"names", join(names_, " ")}};
  const auto coordinate = [&](const char* name, const char* units, std::vector<double>& values) {
    return Variable{name,
                    units,
                    "Position of the point's node",
                    {pois},
                    Slab::replicated(values, comm_.is_root()),
                    Variable::result};
  };
  std::vector<Variable> all{
      is_cartesian_ ? coordinate("poi_x", "m", xs_) : coordinate("poi_lon", "degrees_east", xs_),
      is_cartesian_ ? coordinate("poi_y", "m", ys_) : coordinate("poi_lat", "degrees_north", ys_)};
  const Attributes placed{{"coordinates", all[0].name + " " + all[1].name}};
  const auto add = [&](const char* name, const char* units, const char* description,
                       const Axis& rows, std::vector<float>& table, unsigned uses) {
    all.push_back(
        {name, units, description, {rows, pois}, on_root(table, rows.size), uses, placed});
  };
  constexpr unsigned saved = Variable::result | Variable::checkpoint;
  add(peaks_name, "m", "Highest crest at the point", scenarios, peaks_, saved);
  add(arrivals_name, "s", "Arrival of the first wave at the point", scenarios, arrivals_, saved);
  if (rates_.empty()) return all;
  for (Index point = 0; point < pois.size && comm_.is_root(); ++point) compute_hazard(point);
  add("poi_exceedance_rate", "year-1", "Annual rate at which the crest exceeds the threshold",
      levels_.height_axis(), curves_, Variable::result);
  add("poi_hazard", "m", "The crest that is reached once in the return period",
      levels_.period_axis(), hazard_, Variable::result);
  return all;
}

void PointTable::restore(const SavedState& saved) {
  saved.read(peaks_name, on_root(peaks_, saved.step()));
  saved.read(arrivals_name, on_root(arrivals_, saved.step()));
}

}  // namespace miniapp::easywave
