#pragma once

// Places the nests: aligns the user's rough boxes with their parents' cells, and checks that they
// form a tree.

#include <functional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

namespace miniapp::easywave::nests {

/// Where one grid lies. A lattice's nodes are the centres of its cells.
struct Place {
  /// Returns what the names of the grid's variables and axes start with.
  [[nodiscard]] std::string prefix() const { return name.empty() ? "" : name + "_"; }

  /// It is empty for the outermost grid, which has none of the members after `lattice`.
  std::string name;
  io::Lattice lattice;
  std::size_t parent = 0;
  /// The parent's cells that the nest covers.
  Box footprint{};
  int ratio = 1;
};

/// The outermost grid comes first, and every nest after its parent.
using Layout = std::vector<Place>;

/// A nest keeps this many of its parent's cells from the parent's boundary. It is driven by those
/// just outside it, which must not be boundary cells themselves.
inline constexpr Index margin = 2;

/// Reads the key `nests`, or throws an InputError. `lattice_of_file` is called for a nest that
/// leaves its limits to its file.
Layout lay_out(const Parameters& parameters, const io::Lattice& outermost,
               io::Coordinates coordinates,
               const std::function<io::Lattice(const Parameters& nest)>& lattice_of_file);

/// Returns the numbers of a grid's children.
std::vector<std::size_t> children_of(const Layout& layout, std::size_t grid);

/// Describes the outer edges of a grid's cells for a message.
std::string limits_of(const io::Lattice& lattice, io::Coordinates coordinates);

}  // namespace miniapp::easywave::nests
