#include "easywave/nests/beds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "easywave/nests/keys.hpp"

namespace miniapp::easywave::nests {
namespace {

/// A sum of heights exceeds this only if it has some share of a blank.
constexpr double tainted = 1e15;

/// Where a point lies between two nodes of a file.
struct Between {
  bool is_inside;
  Index below;
  double fraction;
};

/// The points at which a run of cells samples one axis of a file. A file that is finer than the
/// cells is sampled several times in each, since its detail would otherwise alias.
struct SamplePoints {
  /// Positions are in units of the file's nodes. A node stands for half a cell beyond it too.
  SamplePoints(double first_centre, double cell_width, Index cells, Index nodes)
      : in_cell(std::clamp<Index>(std::llround(cell_width), 1, 8)) {
    for (Index k = 0; k < cells * in_cell; ++k) {
      const double position = first_centre + cell_width * ((k + 0.5) / in_cell - 0.5);
      const double within = std::clamp<double>(position, 0, nodes - 1);
      const Index below = std::min(static_cast<Index>(within), nodes - 2);
      points.push_back({std::abs(position - within) <= 0.5, below, within - below});
    }
  }

  Index in_cell;
  std::vector<Between> points;
};

/// Returns the mean of bilinear samples in each cell, or a blank where the file lacks any of them.
Patch sample_file(const io::RasterFile& file, const io::Lattice& lattice, const Box& cells,
                  io::Coordinates coordinates) {
  const io::Lattice& from = file.lattice();
  const double middle = (lattice.west + lattice.east()) / 2;
  const double turns =
      coordinates == io::Coordinates::geographic ? from.own_longitude(middle) - middle : 0;
  // All of the lattice is placed, so that a cell's samples do not depend on the box.
  const SamplePoints columns((lattice.west + turns - from.west) / from.lon_step,
                             lattice.lon_step / from.lon_step, lattice.nodes.x, from.nodes.x);
  const SamplePoints rows((lattice.south - from.south) / from.lat_step,
                          lattice.lat_step / from.lat_step, lattice.nodes.y, from.nodes.y);
  Patch heights = Patch::zeros(cells);
  const Index samples = columns.in_cell * rows.in_cell;
  for (const Box& band : bands_of(cells, (Index{1} << 18) / samples)) {
    const Box needed{columns.points[band.x0 * columns.in_cell].below,
                     columns.points[band.x1 * columns.in_cell - 1].below + 2,
                     rows.points[band.y0 * rows.in_cell].below,
                     rows.points[band.y1 * rows.in_cell - 1].below + 2};
    const Patch nodes{needed, file.window().read(needed)};
    const auto sample = [&](const Between& x, const Between& y) -> double {
      if (!x.is_inside || !y.is_inside) return io::blank;
      const auto along_row = [&](Index row) {
        return (1 - x.fraction) * nodes(x.below, row) + x.fraction * nodes(x.below + 1, row);
      };
      return (1 - y.fraction) * along_row(y.below) + y.fraction * along_row(y.below + 1);
    };
    for (Index y = band.y0; y < band.y1; ++y) {
      for (Index x = band.x0; x < band.x1; ++x) {
        double sum = 0;
        for (Index j = y * rows.in_cell; j < (y + 1) * rows.in_cell; ++j) {
          for (Index i = x * columns.in_cell; i < (x + 1) * columns.in_cell; ++i) {
            sum += sample(columns.points[i], rows.points[j]);
          }
        }
        heights(x, y) = sum > tainted ? io::blank : static_cast<float>(sum / samples);
      }
    }
  }
  return heights;
}

Box times(const Box& cells, Index ratio) {
  return {cells.x0 * ratio, cells.x1 * ratio, cells.y0 * ratio, cells.y1 * ratio};
}

/// It is blank if any of the cells is.
float mean_of(const Patch& heights, const Box& cells) {
  double sum = 0;
  for (Index y = cells.y0; y < cells.y1; ++y) {
    for (Index x = cells.x0; x < cells.x1; ++x) sum += heights(x, y);
  }
  return sum > tainted ? io::blank : static_cast<float>(sum / static_cast<double>(cells.cells()));
}

io::Selection selection_of(const Parameters& nest, std::size_t number) {
  io::Selection selection{.validity = {.nan_is_blank = true,
                                       .lowest = -11'000,
                                       .highest = 9000,
                                       .reason = "relief lies between -11 and 9 km",
                                       .nodata_key = fmt::format("nests.{}.nodata", number)},
                          .origin = nest.origin("file")};
  if (nest.has("nodata")) selection.validity.nodata = static_cast<float>(nest.real("nodata"));
  return selection;
}

}  // namespace

Beds::Beds(const Parameters& parameters, const io::RasterFile& outermost,
           io::Coordinates coordinates)
    : outermost_(&outermost),
      coordinates_(coordinates),
      two_way_(is_two_way(parameters)),
      nests_(parameters.records("nests")) {
  layout_ = lay_out(parameters, outermost.lattice(), coordinates,
                    [&](const Parameters& nest) { return file_of(nest).lattice(); });
}

const io::RasterFile& Beds::file_of(const Parameters& nest) {
  const std::string variable = nest.has("variable") ? nest.text("variable") : "";
  const auto is_it = [&](const Parameters& each) { return each.text("name") == nest.text("name"); };
  const std::size_t number = std::ranges::find_if(nests_, is_it) - nests_.begin();
  return files_
      .try_emplace(number, nest.path("file"), selection_of(nest, number), variable, coordinates_)
      .first->second;
}

Patch Beds::resampled(std::size_t grid, const io::Lattice& lattice, const Box& cells) {
  if (grid == 0) return sample_file(*outermost_, lattice, cells, coordinates_);
  const Parameters& nest = nests_[grid - 1];
  if (!nest.has("file")) return resampled(layout_[grid].parent, lattice, cells);
  Patch heights = sample_file(file_of(nest), lattice, cells, coordinates_);
  if (std::ranges::find(heights.values, io::blank) == heights.values.end()) return heights;
  const Patch coarser = resampled(layout_[grid].parent, lattice, cells);
  std::ranges::transform(heights.values, coarser.values, heights.values.begin(),
                         [](float own, float other) { return own == io::blank ? other : own; });
  return heights;
}

Patch Beds::of(std::size_t grid, const Box& cells) {
  if (grid == 0) return covered_by_children(0, outermost_->read_around(cells, 1));
  if (cells.empty()) return {};
  return of_nest(grid, cells.grown(1).clipped_to(box_of(layout_[grid].lattice.nodes)));
}

Patch Beds::of_nest(std::size_t grid, const Box& cells) {
  const Place& place = layout_[grid];
  const Index ratio = place.ratio;
  const Box coarse{cells.x0 / ratio, ceil_divide(cells.x1, ratio), cells.y0 / ratio,
                   ceil_divide(cells.y1, ratio)};
  const Box wanted = two_way_ ? times(coarse, ratio) : cells;
  Patch heights = resampled(grid, place.lattice, wanted);
  // Two grids that act on each other are stable only if waves see one bed in both where they meet.
  const Box inner = box_of(place.footprint.extent()).grown(-margin);
  for (Index y = coarse.y0; y < coarse.y1 && two_way_; ++y) {
    for (Index x = coarse.x0; x < coarse.x1; ++x) {
      if (inner.contains(x, y)) continue;
      const Box parts = times({x, x + 1, y, y + 1}, ratio);
      const float mean = mean_of(heights, parts);
      for (Index j = parts.y0; j < parts.y1; ++j) std::fill_n(&heights(parts.x0, j), ratio, mean);
    }
  }
  return covered_by_children(grid, std::move(heights));
}

Patch Beds::covered_by_children(std::size_t grid, Patch heights) {
  for (const std::size_t child : children_of(layout_, grid)) {
    const Box& footprint = layout_[child].footprint;
    const Index ratio = layout_[child].ratio;
    const Box covered = footprint.clipped_to(heights.box);
    if (covered.empty()) continue;
    for (const Box& band : bands_of(covered, (Index{1} << 20) / ratio / ratio)) {
      const Box under = band.relative_to(footprint);
      const Patch fine = of_nest(child, times(under, ratio));
      for (Index y = under.y0; y < under.y1; ++y) {
        for (Index x = under.x0; x < under.x1; ++x) {
          heights(footprint.x0 + x, footprint.y0 + y) =
              mean_of(fine, times({x, x + 1, y, y + 1}, ratio));
        }
      }
    }
  }
  return heights;
}

void Beds::check_coverage(std::size_t grid) {
  const Parameters& nest = nests_[grid - 1];
  if (!nest.has("file")) return;
  const io::Lattice& lattice = layout_[grid].lattice;
  const Index stride = ceil_divide<Index>(lattice.nodes.y, 64);
  // The commonest no-data value is also a possible depth, but not that of many cells.
  constexpr float usual_nodata = -9999;
  double markers = 0;
  double blanks = 0;
  double cells = 0;
  for (Index y = stride / 2; y < lattice.nodes.y; y += stride) {
    const Patch row =
        sample_file(file_of(nest), lattice, {0, lattice.nodes.x, y, y + 1}, coordinates_);
    blanks += static_cast<double>(std::ranges::count(row.values, io::blank));
    markers += static_cast<double>(std::ranges::count(row.values, usual_nodata));
    cells += static_cast<double>(row.values.size());
  }
  if (markers > 1) {
    nest.refuse("file", fmt::format("has heights of exactly {0} m; if that marks a missing value, "
                                    "give the nest nodata: {0}",
                                    usual_nodata));
  }
  if (blanks == cells) {
    nest.refuse("file", fmt::format("has no value within the nest '{}', which has {}; it has {}",
                                    nest.text("name"), limits_of(lattice, coordinates_),
                                    limits_of(file_of(nest).lattice(), coordinates_)));
  }
  if (const double percent = std::round(100 * blanks / cells); percent > 0) {
    log::warn(nest.origin("file").say(
        fmt::format("the file has no value in {:g} % of the nest '{}', which takes its parent's "
                    "relief there",
                    percent, nest.text("name"))));
  }
}

}  // namespace miniapp::easywave::nests
