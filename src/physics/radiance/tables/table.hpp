#pragma once

// An emissivity table: for each pressure level and each of that level's temperatures, a curve of
// a uniform path's emissivity against its column density.

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "radiance/numerics.hpp"

namespace miniapp::radiance {

struct alignas(8) Node {
  float column;
  float emissivity;
};

/// Where a table's curves lie in pressure and temperature. Tables mostly have the same grid.
struct Grid {
  std::vector<double> pressures;  ///< By level.
  /// The first curve of each level, followed by the number of curves.
  std::vector<int> first_curves;
  std::vector<double> temperatures;  ///< By curve.
  std::vector<char> usable;          ///< By curve: whether its file gave it two nodes.

  bool operator==(const Grid&) const = default;
};

/// A guide table replaces the search along a curve: for each bucket of emissivities, it gives the
/// last node below that bucket. At eight buckets to a doubling, 320 span the odds ε/(1 − ε) from
/// 2⁻²⁰ to 2²⁰, which is about 10⁻⁶ to 10⁶.
inline constexpr int guide_buckets = 320;

/// There are eight buckets to a doubling of ε/(1 − ε), which gives each at most two nodes of a
/// usual curve. A float's bits rise like its logarithm, by 2²³ to a doubling, hence the shift by
/// 20.
constexpr int bucket_of(float emissivity) {
  const float within = emissivity > 0 ? (emissivity < 1 ? emissivity : 1) : 0;
  const int log_odds = std::bit_cast<int>(within) - std::bit_cast<int>(1 - within);
  return clamped((log_odds >> 20) + guide_buckets / 2, 0, guide_buckets - 1);
}

/// Every curve has two or more nodes, which rise strictly in both values.
struct Table {
  Grid grid;
  /// The first node of each curve, followed by the number of nodes.
  std::vector<int> first_nodes;
  std::vector<Node> nodes;            ///< Curve after curve.
  std::vector<std::uint16_t> guides;  ///< By (curve, bucket).

  /// True if there is nothing to interpolate between.
  [[nodiscard]] bool is_transparent() const { return grid.pressures.size() < 2; }
  /// True if the table is transparent at some pressures and temperatures.
  [[nodiscard]] bool has_gaps() const;
};

/// Takes levels, curves and nodes in rising order.
class TableBuilder {
public:
  explicit TableBuilder(std::size_t expected_nodes) { table_.nodes.reserve(expected_nodes); }

  void open_level(double pressure);
  void open_curve(double temperature);
  /// The node displaces earlier ones of its curve that it does not exceed in both values.
  void add(Node node) {
    while (curve_size() > 0 && (table_.nodes.back().column >= node.column ||
                                table_.nodes.back().emissivity >= node.emissivity)) {
      table_.nodes.pop_back();
    }
    table_.nodes.push_back(node);
  }
  void replace_last(Node node) {
    table_.nodes.pop_back();
    add(node);
  }

  Table finish() &&;

private:
  [[nodiscard]] std::size_t curve_size() const {
    return table_.nodes.size() - table_.first_nodes.back();
  }
  void close_curve();

  Table table_;
};

Table parse_text_table(std::string_view text, const std::string& file_name);
/// Reads JURASSIC's layout for TBLFMT = 2.
Table parse_binary_table(std::string_view bytes, const std::string& file_name);

}  // namespace miniapp::radiance
