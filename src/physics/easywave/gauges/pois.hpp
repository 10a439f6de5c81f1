#pragma once

// Reads the points of interest, which are virtual tide gauges, and assigns a grid node to each.

#include <optional>
#include <string>
#include <vector>

#include "easywave/relief/bathymetry.hpp"

namespace miniapp::easywave {

struct Poi {
  std::string name;
  double lon = 0;
  double lat = 0;
  /// A file may give a node's index instead of a position. It counts up each column, from the
  /// south-west.
  std::optional<Index> index{};
  /// If set, heights are scaled to 1 m of water by Green's law, h₁ = h·D^¼.
  bool amplify = true;
  /// The line as it was typed, for the list of rejected points.
  std::string line{};
  Origin origin{};
  /// The reason for dropping the point. It is empty for a valid one.
  std::string error{};

  // Placing the point sets its node, the depth there, and its distance from the node in metres.
  Index x = 0;
  Index y = 0;
  float depth = 0;
  double distance = 0;

  [[nodiscard]] Box node() const { return {x, x + 1, y, y + 1}; }
  [[nodiscard]] double gain() const { return amplify ? std::pow(depth, 0.25) : 1; }
};

/// Returns a point for every line. A line that does not parse gives a point with an `error`.
std::vector<Poi> parse_pois(std::string_view text, const std::string& name,
                            io::Coordinates coordinates = io::Coordinates::geographic);

struct Pois {
  std::vector<Poi> placed;
  std::vector<Poi> dropped;
};

/// Finds the node of each point, and warns of each point that is dropped. Collective.
Pois place_pois(std::vector<Poi> all, const Parameters& parameters, const Bathymetry& bathymetry,
                const Decomposition& mesh);

}  // namespace miniapp::easywave
