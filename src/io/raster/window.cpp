#include "miniapp/detail/io/raster/window.hpp"

#include <algorithm>
#include <numeric>

namespace miniapp::io {
namespace {

/// A node that is this many cells outside a crop was meant to be inside.
constexpr double slack = 0.05;

Index first_node_from(double position) { return std::llround(std::ceil(position - slack)); }
Index last_node_to(double position) { return std::llround(std::floor(position + slack)); }

Index columns_of_turn(const Lattice& lattice) {
  const double columns = 360 / lattice.lon_step;
  const Index whole = std::llround(columns);
  return whole <= lattice.nodes.x && std::abs(columns - whole) < 2 * slack ? whole : 0;
}

Index wrapped(Index x, Index turn) { return turn > 0 ? x - round_down(x, turn) : x; }

/// Where one of `to` evenly spaced intervals ends, among `from` of them.
struct Place {
  Place(Index node, Index from, Index to)
      : below(floor_divide(node * from, to)),
        fraction(static_cast<double>(node * from - below * to) / static_cast<double>(to)),
        above(fraction > 0 ? below + 1 : below) {}

  Index below;
  double fraction;
  Index above;
};

}  // namespace

Window::Window(const Raster& raster, const Selection& selection, Coordinates coordinates)
    : raster_(raster),
      is_geographic_(coordinates == Coordinates::geographic),
      thin_(selection.thin),
      validity_(selection.validity),
      turn_(is_geographic_ ? columns_of_turn(raster.lattice()) : 0) {
  pick_columns(selection);
  pick_rows(selection);
  if (picked_.nodes.x < 2 || picked_.nodes.y < 2) {
    throw InputError(selection.origin,
                     fmt::format("this leaves fewer than 2 × 2 nodes of the grid, which has {}",
                                 raster.lattice().limits()));
  }
  lattice_ = picked_;
  if (!selection.nodes) return;
  const Index open_end = circles_globe_ ? 0 : 1;
  lattice_.nodes = *selection.nodes;
  lattice_.lon_step *=
      static_cast<double>(picked_.nodes.x - open_end) / (lattice_.nodes.x - open_end);
  lattice_.lat_step *= static_cast<double>(picked_.nodes.y - 1) / (lattice_.nodes.y - 1);
}

void Window::pick_columns(const Selection& selection) {
  Lattice all = raster_.lattice();
  if (turn_ > 0) all.lon_step = 360.0 / static_cast<double>(turn_);
  Index last = (turn_ > 0 ? turn_ : all.nodes.x) - 1;
  if (selection.longitudes) {
    const double from = selection.longitudes->from;
    const double to =
        selection.longitudes->to + (is_geographic_ && selection.longitudes->to < from ? 360 : 0);
    const double middle = (from + to) / 2;
    if (is_geographic_) all.west += 360 * std::round((middle - all.own_longitude(middle)) / 360);
    const Index first = first_node_from((from - all.west) / all.lon_step);
    first_.x = turn_ > 0 ? first : std::max<Index>(first, 0);
    last = std::min(last_node_to((to - all.west) / all.lon_step), turn_ > 0 ? first + last : last);
  }
  circles_globe_ = turn_ > 0 && last - first_.x + 1 == turn_;
  if (circles_globe_ && turn_ % thin_ != 0) {
    throw InputError(selection.origin,
                     fmt::format("to join east to west, the thinning must divide the {} columns "
                                 "of the globe, and {} does not",
                                 turn_, thin_));
  }
  picked_.nodes.x = floor_divide(last - first_.x, thin_) + 1;
  picked_.west = all.lon(static_cast<double>(first_.x));
  picked_.lon_step = all.lon_step * static_cast<double>(thin_);
}

void Window::pick_rows(const Selection& selection) {
  const Lattice& all = raster_.lattice();
  Index last = all.nodes.y - 1;
  if (selection.latitudes) {
    const auto [south, north] = std::minmax(selection.latitudes->from, selection.latitudes->to);
    first_.y = std::max<Index>(first_node_from((south - all.south) / all.lat_step), 0);
    last = std::min(last_node_to((north - all.south) / all.lat_step), last);
  }
  picked_.nodes.y = floor_divide(last - first_.y, thin_) + 1;
  picked_.south = all.lat(static_cast<double>(first_.y));
  picked_.lat_step = all.lat_step * static_cast<double>(thin_);
}

std::vector<float> Window::read(const Box& nodes) const {
  if (nodes.empty()) return {};
  return lattice_.nodes == picked_.nodes ? read_picked(nodes) : interpolate(nodes);
}

std::vector<float> Window::read_picked(const Box& nodes) const {
  // Rows that thinning passes over are not read.
  const Index rows = thin_ > 1 ? 1 : ceil_divide(Index{1} << 18, nodes.width());
  const Index end = turn_ > 0 ? turn_ : raster_.lattice().nodes.x;
  std::vector<float> values(nodes.cells());
  for (Index i = 0, count = 0; i < nodes.width(); i += count) {
    const Index x = wrapped(first_.x + (nodes.x0 + i) * thin_, turn_);
    count = std::min(nodes.width() - i, ceil_divide(end - x, thin_));
    for (Index j = 0; j < nodes.height(); j += rows) {
      const Index y = first_.y + (nodes.y0 + j) * thin_;
      const Box part{x, x + (count - 1) * thin_ + 1, y, y + std::min(rows, nodes.height() - j)};
      const std::vector<float> stored = raster_.read(part);
      for (Index row = 0; row < part.height(); ++row) {
        for (Index k = 0; k < count; ++k) {
          values[(j + row) * nodes.width() + i + k] =
              checked(stored[row * part.width() + k * thin_], x + k * thin_, y + row);
        }
      }
    }
  }
  return values;
}

float Window::checked(float value, Index x, Index y) const {
  if (value == validity_.nodata) return blank;
  if (value >= validity_.lowest && value <= validity_.highest) return value;
  if (value == blank || (validity_.nan_is_blank && !std::isfinite(value))) return blank;
  refuse(value, x, y);
}

void Window::refuse(float value, Index x, Index y) const {
  const Lattice& all = raster_.lattice();
  if (!is_geographic_) {
    throw InputError(
        std::isnan(value) ? raster_.origin_of_nan(x, y) : Origin{raster_.name()},
        fmt::format("the value at ({:g}, {:g}) is {}, but {}", all.lon(x), all.lat(y), value,
                    validity_.reason.empty() ? "it must be finite" : validity_.reason));
  }
  const std::string height =
      fmt::format("the height at longitude {:g}, latitude {:g}", all.lon(x), all.lat(y));
  if (!std::isfinite(value)) {
    throw InputError(raster_.origin_of_nan(x, y),
                     fmt::format("{} is {}; {}", height, std::isnan(value) ? "NaN" : "infinite",
                                 validity_.nan_advice));
  }
  throw InputError({raster_.name()},
                   fmt::format("{0} is {1} m, but {2}; if that marks a missing value, add --set "
                               "{3}={1}; otherwise check the file's units",
                               height, value, validity_.reason, validity_.nodata_key));
}

std::vector<float> Window::interpolate(const Box& nodes) const {
  const Index open_end = circles_globe_ ? 0 : 1;
  std::vector<Place> columns;
  std::vector<Place> rows;
  for (Index x = nodes.x0; x < nodes.x1; ++x) {
    columns.emplace_back(x, picked_.nodes.x - open_end, lattice_.nodes.x - open_end);
  }
  for (Index y = nodes.y0; y < nodes.y1; ++y) {
    rows.emplace_back(y, picked_.nodes.y - 1, lattice_.nodes.y - 1);
  }
  const Box around{columns.front().below, columns.back().above + 1, rows.front().below,
                   rows.back().above + 1};
  const std::vector<float> known = read_picked(around);
  const auto along_row = [&](Index y, const Place& column) {
    const Index start = (y - around.y0) * around.width() - around.x0;
    return std::lerp(double{known[start + column.below]}, double{known[start + column.above]},
                     column.fraction);
  };
  // Any share of a blank dwarfs a real height.
  constexpr double tainted = 1e20;
  std::vector<float> values;
  values.reserve(nodes.cells());
  for (const Place& row : rows) {
    for (const Place& column : columns) {
      const double value =
          std::lerp(along_row(row.below, column), along_row(row.above, column), row.fraction);
      values.push_back(value > tainted ? blank : static_cast<float>(value));
    }
  }
  return values;
}

}  // namespace miniapp::io
