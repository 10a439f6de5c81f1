#pragma once

// Points of interest: their file, and the nodes that stand for them.

#include <optional>
#include <string>
#include <vector>

#include "easywave/relief/bathymetry.hpp"

namespace miniapp::easywave {

struct Poi {
  std::string name;
  double lon = 0;
  double lat = 0;
  /// In place of a position: a node, counted up each column from the south-west.
  std::optional<Index> index{};
  /// Whether its heights are scaled to 1 m of water, by Green's law.
  bool amplify = true;
  /// As it was typed.
  std::string line{};
  Origin origin{};
  /// Why it is dropped; empty if it is not.
  std::string fault{};

  // Known once it is placed.
  Index x = 0;
  Index y = 0;
  float depth = 0;
  double distance = 0;

  [[nodiscard]] Box node() const { return {x, x + 1, y, y + 1}; }
  [[nodiscard]] double gain() const { return amplify ? std::pow(depth, 0.25) : 1; }
};

/// Every line gives a point; one that does not parse has a `fault`.
std::vector<Poi> parse_pois(std::string_view text, const std::string& name);

struct Pois {
  std::vector<Poi> placed;
  std::vector<Poi> dropped;
};

/// Reads a case's points and finds their nodes, with a warning for each that fails. Collective.
Pois place_pois(const Parameters& parameters, const Bathymetry& bathymetry,
                const Decomposition& mesh);

}  // namespace miniapp::easywave
