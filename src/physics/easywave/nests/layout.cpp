#include "easywave/nests/layout.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "easywave/nests/keys.hpp"

namespace miniapp::easywave::nests {
namespace {

constexpr std::size_t most_nests = 256;

/// One axis of a lattice, and the keys that can give a range along it.
struct LatticeAxis {
  [[nodiscard]] double edge(Index cell) const {
    return first + (static_cast<double>(cell) - 0.5) * step;
  }

  const char* key;
  const char* wrong_key;
  double first;
  double step;
  Index cells;
  bool wraps;
};

LatticeAxis x_axis(const io::Lattice& lattice, io::Coordinates coordinates) {
  const bool in_degrees = coordinates == io::Coordinates::geographic;
  return {in_degrees ? "longitudes" : "x",
          in_degrees ? "x" : "longitudes",
          lattice.west,
          lattice.lon_step,
          lattice.nodes.x,
          in_degrees};
}

LatticeAxis y_axis(const io::Lattice& lattice, io::Coordinates coordinates) {
  const bool in_degrees = coordinates == io::Coordinates::geographic;
  return {in_degrees ? "latitudes" : "y",
          in_degrees ? "y" : "latitudes",
          lattice.south,
          lattice.lat_step,
          lattice.nodes.y,
          false};
}

std::string called(const Place& grid) {
  return grid.name.empty() ? "the outermost grid" : fmt::format("the nest '{}'", grid.name);
}

[[noreturn]] void refuse(const Parameters& nest, std::string_view key, const std::string& reason) {
  throw InputError(nest.origin(nest.has(key) ? key : "name"),
                   fmt::format("the nest '{}' {}", nest.text("name"), reason));
}

void check_name(const Parameters& nest, const Layout& layout) {
  const std::string& name = nest.text("name");
  const auto is_plain = [](unsigned char c) { return c < 128 && std::isalnum(c) != 0; };
  constexpr std::size_t longest = 40;
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain) ||
      std::isdigit(name.front()) != 0) {
    nest.refuse("name", fmt::format("must be a letter and then up to {} letters and digits, since "
                                    "it becomes part of the names of variables",
                                    longest - 1));
  }
  // With such a prefix, a nest's variable could have the name of another, as in poi_ssh.
  if (name == "poi" || name == "nested" || name == "relative") {
    refuse(nest, "name", "needs another name, since other variables start with that one");
  }
  if (std::ranges::find(layout, name, &Place::name) != layout.end()) {
    refuse(nest, "name", "has the name of an earlier one");
  }
}

std::size_t parent_of(const Parameters& nest, const Layout& layout) {
  if (!nest.has("parent")) return 0;
  const auto found = std::ranges::find(layout, nest.text("parent"), &Place::name);
  if (found != layout.end()) return found - layout.begin();
  refuse(nest, "parent",
         fmt::format("has the parent '{:.60}', but no nest of that name comes before it",
                     nest.text("parent")));
}

struct Cells {
  Index first;
  Index end;
};

/// Returns the parent's cells whose edges are nearest to the limits that the user gave, or those
/// within the file's limits.
Cells aligned(const Parameters& nest, const LatticeAxis& axis, const Place& parent,
              const std::function<LatticeAxis()>& axis_of_file) {
  if (nest.has(axis.wrong_key)) {
    refuse(nest, axis.wrong_key,
           fmt::format("must give {} in place of {}, as grid.coordinates demands", axis.key,
                       axis.wrong_key));
  }
  const bool is_given = nest.has(axis.key);
  if (!is_given && !nest.has("file"))
    refuse(nest, "name", fmt::format("needs {}, or a file", axis.key));
  double from = is_given ? nest.reals(axis.key)[0] : axis_of_file().edge(0);
  double to = is_given ? nest.reals(axis.key)[1] : axis_of_file().edge(axis_of_file().cells);
  if (axis.wraps && from - to > 180) to += 360;
  if (to < from) std::swap(from, to);
  const double middle = (axis.edge(0) + axis.edge(axis.cells)) / 2;
  const double turns = axis.wraps ? 360 * std::round(((from + to) / 2 - middle) / 360) : 0;
  const double low = (from - turns - axis.edge(0)) / axis.step;
  const double high = (to - turns - axis.edge(0)) / axis.step;
  if (low < -0.5 || high > static_cast<double>(axis.cells) + 0.5) {
    const bool is_global = axis.wraps && axis.step * static_cast<double>(axis.cells) > 359.9;
    refuse(nest, is_given ? axis.key : "file",
           fmt::format("sticks out of {}: {} {} run from {:.8g} to {:.8g}, and the parent's from "
                       "{:.8g} to {:.8g}{}",
                       called(parent), is_given ? "its" : "its file's", axis.key, from, to,
                       axis.edge(0), axis.edge(axis.cells),
                       is_global ? "; move the grid's seam with grid.longitudes" : ""));
  }
  const double inward = is_given ? 0 : 0.49;
  const Cells cells{std::max<Index>(std::llround(low + inward), margin),
                    std::min<Index>(std::llround(high - inward), axis.cells - margin)};
  if (cells.end - cells.first < 2) {
    refuse(nest, axis.key,
           fmt::format("is too small: its {} must span two cells of {}, which are {:.4g} wide, and "
                       "keep {} cells from that grid's boundary",
                       axis.key, called(parent), axis.step, margin));
  }
  if ((cells.end - cells.first) * nest.integer("ratio") > longest_side) {
    refuse(nest, axis.key, fmt::format("has more than {} cells on a side", longest_side));
  }
  return cells;
}

io::Lattice refined(const io::Lattice& parent, const Box& footprint, int ratio) {
  const double inset = 0.5 / ratio - 0.5;
  return {{footprint.width() * ratio, footprint.height() * ratio},
          parent.lon(static_cast<double>(footprint.x0) + inset),
          parent.lat(static_cast<double>(footprint.y0) + inset),
          parent.lon_step / ratio,
          parent.lat_step / ratio};
}

void check_siblings(const Parameters& nest, const Place& place, const Layout& layout,
                    io::Coordinates coordinates, bool two_way) {
  for (const std::size_t sibling : children_of(layout, place.parent)) {
    const Place& other = layout[sibling];
    const Box common = place.footprint.clipped_to(other.footprint);
    if (common.empty()) {
      // Each nest changes the ring of its parent's cells around it.
      if (!two_way || place.footprint.grown(2).clipped_to(other.footprint).empty()) continue;
      refuse(nest, "name",
             fmt::format("is too near to {}: two-way nests need two of their parent's cells "
                         "between them",
                         called(other)));
    }
    const std::string advice =
        common == place.footprint
            ? fmt::format("to put it inside, give it the parent '{}'", other.name)
            : "move them apart, or join them into one";
    refuse(nest, "name",
           fmt::format("overlaps {} in {}; {}", called(other),
                       limits_of(refined(layout[place.parent].lattice, common, 1), coordinates),
                       advice));
  }
}

}  // namespace

Layout lay_out(const Parameters& parameters, const io::Lattice& outermost,
               io::Coordinates coordinates,
               const std::function<io::Lattice(const Parameters& nest)>& lattice_of_file) {
  const std::vector<Parameters> nests = parameters.records("nests");
  if (nests.size() > most_nests) {
    parameters.refuse("nests", fmt::format("has more than the limit of {} grids", most_nests));
  }
  Layout layout{{"", outermost}};
  for (const Parameters& nest : nests) {
    check_name(nest, layout);
    const std::size_t number = parent_of(nest, layout);
    const Place& parent = layout[number];
    const Cells x = aligned(nest, x_axis(parent.lattice, coordinates), parent,
                            [&] { return x_axis(lattice_of_file(nest), coordinates); });
    const Cells y = aligned(nest, y_axis(parent.lattice, coordinates), parent,
                            [&] { return y_axis(lattice_of_file(nest), coordinates); });
    const Box footprint{x.first, x.end, y.first, y.end};
    const auto ratio = static_cast<int>(nest.integer("ratio"));
    const Place place{nest.text("name"), refined(parent.lattice, footprint, ratio), number,
                      footprint, ratio};
    check_siblings(nest, place, layout, coordinates, is_two_way(parameters));
    layout.push_back(place);
  }
  return layout;
}

std::vector<std::size_t> children_of(const Layout& layout, std::size_t grid) {
  std::vector<std::size_t> children;
  for (std::size_t k = grid + 1; k < layout.size(); ++k) {
    if (layout[k].parent == grid) children.push_back(k);
  }
  return children;
}

std::string limits_of(const io::Lattice& lattice, io::Coordinates coordinates) {
  const LatticeAxis x = x_axis(lattice, coordinates);
  const LatticeAxis y = y_axis(lattice, coordinates);
  return fmt::format("{} {:.8g} to {:.8g}, {} {:.8g} to {:.8g}", x.key, x.edge(0), x.edge(x.cells),
                     y.key, y.edge(0), y.edge(y.cells));
}

}  // namespace miniapp::easywave::nests
