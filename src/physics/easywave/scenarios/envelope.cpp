#include "easywave/scenarios/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {
namespace {

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// A point of a hazard curve.
struct Exceedance {
  double height;
  double rate;
};

/// Finds the height at which a curve has this rate. Hazard curves are nearly straight between
/// logarithmic axes, except towards the greatest height, where the rate falls to zero.
double height_between(const Exceedance& low, const Exceedance& high, double rate) {
  const double share = high.rate > 0 ? std::log(low.rate / rate) / std::log(low.rate / high.rate)
                                     : 1 - rate / low.rate;
  return low.height * std::pow(high.height / low.height, share);
}

}  // namespace

std::vector<float> values_of(const Variable& map) {
  if (!map.make_rows) return copy_to_host<float>(map.slab).values;
  std::vector<float> values;
  for (const Box& band : bands_of(map.slab.box)) {
    std::vector<double> rows(band.cells());
    map.make_rows(band, rows.data());
    values.insert(values.end(), rows.begin(), rows.end());
  }
  return values;
}

Envelope::Envelope(const Variable& map, Extreme extreme, std::optional<HazardLevels> levels,
                   Communicator comm)
    : model_(map),
      extreme_(extreme),
      levels_(std::move(levels)),
      comm_(std::move(comm)),
      nodes_(map.shape().count()),
      extremes_(nodes_, no_value),
      rates_(levels_ ? levels_->heights.size() * nodes_ : 0) {
  model_.make_rows = nullptr;
}

void Envelope::leave_out(const Variable& mask) {
  const std::vector<float> values = values_of(mask);
  for (std::size_t k = 0; k < rates_.size(); ++k) {
    if (std::isnan(values[k % nodes_])) rates_[k] = no_value;
  }
}

void Envelope::add(const Variable& map, double rate) {
  const std::vector<float> values = values_of(map);
  const float sign = extreme_ == Extreme::greatest ? 1 : -1;
  for (std::size_t node = 0; node < nodes_; ++node) {
    const float so_far = extremes_[node];
    extremes_[node] =
        std::isnan(so_far) || sign * values[node] > sign * so_far ? values[node] : so_far;
  }
  if (!levels_) return;
  const std::vector<double>& heights = levels_->heights;
  for (std::size_t node = 0; node < nodes_; ++node) {
    for (std::size_t level = 0; level < heights.size() && values[node] > heights[level]; ++level) {
      rates_[level * nodes_ + node] += rate;
    }
  }
}

void Envelope::join_ranks() {
  if (comm_.size() == 1) return;
  // MPI's maximum is not defined for NaN.
  constexpr double lowest = -std::numeric_limits<double>::infinity();
  const double sign = extreme_ == Extreme::greatest ? 1 : -1;
  std::vector<double> ranked(nodes_);
  std::ranges::transform(extremes_, ranked.begin(),
                         [&](float value) { return std::isnan(value) ? lowest : sign * value; });
  comm_.max(ranked);
  std::ranges::transform(ranked, extremes_.begin(), [&](double value) {
    return value == lowest ? no_value : static_cast<float>(sign * value);
  });
  for (std::size_t first = 0; first < rates_.size(); first += nodes_) {
    comm_.sum(std::span(rates_).subspan(first, nodes_));
  }
  if (!comm_.is_root()) std::ranges::fill(rates_, 0);
}

/// A node gets 0 if even the lowest height is exceeded less often than once in the period.
void Envelope::interpolate_hazard() {
  const auto& [heights, periods] = levels_.value();
  hazard_.assign(periods.size() * nodes_, no_value);
  for (std::size_t node = 0; node < nodes_; ++node) {
    if (std::isnan(extremes_[node]) || std::isnan(rates_[node])) continue;
    const auto point = [&, &heights = heights](std::size_t level) {
      const double rate = level < heights.size() ? rates_[level * nodes_ + node] : 0;
      return Exceedance{rate > 0 ? heights[level] : extremes_[node], rate};
    };
    std::size_t rarer = 0;
    for (std::size_t k = 0; k < periods.size(); ++k) {
      const double rate = 1 / periods[k];
      while (point(rarer).rate >= rate) ++rarer;
      hazard_[k * nodes_ + node] =
          rarer > 0 ? static_cast<float>(height_between(point(rarer - 1), point(rarer), rate)) : 0;
    }
  }
}

template <class T>
Slab Envelope::on_root(std::vector<T>& layers) const {
  const Extent3 shape = model_.shape();
  const Box3 cells{0, shape.x, 0, shape.y, 0, static_cast<Index>(layers.size() / nodes_)};
  return Slab::of(comm_.is_root() ? cells : Box3{}, layers.data(), shape.x, shape.x * shape.y);
}

Variable Envelope::extremes_variable() {
  Variable extremes = model_;
  extremes.description += extreme_ == Extreme::greatest ? ", greatest" : ", least";
  extremes.description += " of all scenarios";
  extremes.slab = on_root(extremes_);
  extremes.uses = Variable::result | Variable::checkpoint;
  return extremes;
}

Variable Envelope::rates_variable() {
  return {name() + "_exceedance_rate",
          "year-1",
          fmt::format("Annual rate at which {} exceeds the threshold", name()),
          {levels_.value().height_axis(), model_.axes[0], model_.axes[1]},
          on_root(rates_),
          Variable::result | Variable::checkpoint};
}

std::vector<Variable> Envelope::variables() {
  join_ranks();
  if (!levels_) return {extremes_variable()};
  if (comm_.is_root()) interpolate_hazard();
  return {extremes_variable(),
          rates_variable(),
          {name() + "_hazard",
           "m",
           fmt::format("The {} that is exceeded once in the return period", name()),
           {levels_->period_axis(), model_.axes[0], model_.axes[1]},
           on_root(hazard_),
           Variable::result}};
}

void Envelope::restore(const SavedState& saved) {
  saved.read(name(), extremes_variable().slab);
  if (!levels_) return;
  const Variable rates = rates_variable();
  saved.read(rates.name, rates.slab);
}

}  // namespace miniapp::easywave
