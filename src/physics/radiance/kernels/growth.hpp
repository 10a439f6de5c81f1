#pragma once

// The emissivity growth approximation. At each point, and on each of the four curves around it:
// find the column density that gives the path's emissivity so far, add the segment's, and read
// the emissivity again.
//
// The path's emissivity is a sum in double precision. Its growth is worked out in single, like
// the tables, but from differences between neighbouring values: each term has seven good digits,
// however small it is beside the sum.

#include <cstring>

#include "physics/radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// A path that lets less than this through one gas lets nothing through.
inline constexpr double opaque = 1e-9;

/// Two pressure levels, and at each a colder and a warmer curve.
inline constexpr int corners = 4;

/// The straight piece of a curve between two nodes.
struct Piece {
  Node low;
  Node high;
};

template <class T>
using ByCorner = T[corners][bundle_rays];

/// A place on each curve that a bundle is using.
struct Cursors {
  ByCorner<int> nodes;  ///< Where the pieces start.
  ByCorner<int> lasts;  ///< Where the curves' last pieces start.
};

/// Moves each cursor up to the piece that holds `wanted(corner, r)`. That is rarely more than
/// two pieces away. `pieces` must come in holding the cursors' own.
#ifdef MINIAPP_GPU
/// A GPU pays for each load, so it loads only what it must; the corners wait for theirs together.
template <float Node::*value, class Wanted>
KOKKOS_FORCEINLINE_FUNCTION void seek(const Node* nodes, Cursors& cursors, ByCorner<Piece>& pieces,
                                      const Wanted& wanted) {
  for (bool moved = true; moved;) {
    moved = false;
    MINIAPP_UNROLL
    for (int c = 0; c < corners; ++c) {
      Piece& piece = pieces[c][0];
      int& node = cursors.nodes[c][0];
      if (piece.high.*value <= wanted(c, 0) && node < cursors.lasts[c][0]) {
        piece = {piece.high, nodes[++node + 1]};
        moved = true;
      }
    }
  }
}
#else
/// A CPU pays for each branch that it cannot predict, so it looks two nodes ahead without one.
template <float Node::*value, class Wanted>
KOKKOS_FORCEINLINE_FUNCTION void seek(const Node* nodes, Cursors& cursors, ByCorner<Piece>& pieces,
                                      const Wanted& wanted) {
  for (int c = 0; c < corners; ++c) {
    for (int r = 0; r < bundle_rays; ++r) {
      const float x = wanted(c, r);
      const Index last = cursors.lasts[c][r];
      Index node = cursors.nodes[c][r];
      node = std::min(node + (nodes[node + 1].*value <= x) + (nodes[node + 2].*value <= x), last);
      while (nodes[node + 1].*value <= x && node < last) ++node;
      cursors.nodes[c][r] = static_cast<int>(node);
      std::memcpy(&pieces[c][r], nodes + node, sizeof(Piece));
    }
  }
}
#endif

/// One table's emissivities along a bundle of rays.
class Growth {
public:
  KOKKOS_FORCEINLINE_FUNCTION Growth(const Workspace& work, const Model& model, int table)
      : table_(model.tables[table]),
        curves_{work.cells.curves[2 * table_.grid], work.cells.curves.slots},
        temperature_weights_{work.cells.temperature_weights[2 * table_.grid], curves_.slots},
        pressure_weights_(work.cells.pressure_weights[table_.grid]),
        columns_(work.columns[table_.gas]),
        absorptions_(work.absorptions[table]) {}

  /// Adds the segments that start at a slot.
  KOKKOS_FORCEINLINE_FUNCTION void add(Index slot) {
    Emissivities so_far;
    for_bundle([&](int r) {
      so_far.heads[r] = static_cast<float>(emissivities_[r]);
      so_far.tails[r] = static_cast<float>(emissivities_[r] - so_far.heads[r]);
      so_far.buckets[r] = bucket_of(so_far.heads[r]);
    });
    Cursors cursors;
    ByCorner<Piece> from;
    find_emissivities(slot, so_far, cursors, from);
    ByCorner<float> growths;
    grow(slot, so_far, cursors, from, growths);
    combine(slot, so_far, growths);
  }

private:
  /// Each is head + tail.
  struct Emissivities {
    float heads[bundle_rays];
    float tails[bundle_rays];
    int buckets[bundle_rays];
  };

  KOKKOS_FORCEINLINE_FUNCTION void find_emissivities(Index slot, const Emissivities& so_far,
                                                     Cursors& cursors,
                                                     ByCorner<Piece>& pieces) const {
    MINIAPP_UNROLL
    for (int side = 0; side < 2; ++side) {
      for (int r = 0; r < bundle_rays; ++r) {
        const int colder = std::max(curves_[side][slot + r], 0);
        const int* first_nodes = table_.first_nodes + colder;
        const std::uint16_t* guide = table_.guides + (colder * guide_buckets + so_far.buckets[r]);
        MINIAPP_UNROLL
        for (int warmer = 0; warmer < 2; ++warmer) {
          const int c = 2 * side + warmer;
          const int node = cursors.nodes[c][r] =
              first_nodes[warmer] + guide[warmer * guide_buckets];
          cursors.lasts[c][r] = first_nodes[warmer + 1] - 2;
          if constexpr (on_gpu) pieces[c][r] = {table_.nodes[node], table_.nodes[node + 1]};
        }
      }
    }
    seek<&Node::emissivity>(table_.nodes, cursors, pieces,
                            [&](int /*corner*/, int r) { return so_far.heads[r]; });
  }

  /// By how much the segment raises the emissivity on each curve.
  KOKKOS_FORCEINLINE_FUNCTION void grow(Index slot, const Emissivities& so_far, Cursors& cursors,
                                        ByCorner<Piece>& pieces, ByCorner<float>& growths) const {
    const float* added = columns_ + slot;
    ByCorner<float> starts;  // The column density where the first piece starts,
    ByCorner<float> leads;   // and how far the new one is past that.
    for_corners([&](int c, int r) {
      const Piece& piece = pieces[c][r];
      const float above = (so_far.heads[r] - piece.low.emissivity) + so_far.tails[r];
      const float part = above / (piece.high.emissivity - piece.low.emissivity);
      starts[c][r] = piece.low.column;
      leads[c][r] = part * (piece.high.column - piece.low.column) + added[r];
    });
    step_back_if_negative(slot, cursors, pieces);
    seek<&Node::column>(table_.nodes, cursors, pieces,
                        [&](int c, int r) { return starts[c][r] + leads[c][r]; });
    for_corners([&](int c, int r) {
      const Piece& piece = pieces[c][r];
      const float start = starts[c][r];
      const bool has_moved = piece.low.column != start;
      const float to_piece = (piece.low.emissivity - so_far.heads[r]) - so_far.tails[r];
      const float past_node = leads[c][r] - (piece.low.column - start);
      const float column = added[r];
      const float part = (has_moved ? past_node : column) / (piece.high.column - piece.low.column);
      growths[c][r] =
          (has_moved ? to_piece : 0) + part * (piece.high.emissivity - piece.low.emissivity);
    });
  }

  /// A retrieval may try a negative mixing ratio. The search then starts from the first piece.
  KOKKOS_FORCEINLINE_FUNCTION void step_back_if_negative(Index slot, Cursors& cursors,
                                                         ByCorner<Piece>& pieces) const {
    for (int r = 0; r < bundle_rays; ++r) {
      if (columns_[slot + r] >= 0) continue;
      MINIAPP_UNROLL
      for (int c = 0; c < corners; ++c) {
        const int node = table_.first_nodes[std::max(curves_[c / 2][slot + r], 0) + c % 2];
        cursors.nodes[c][r] = node;
        pieces[c][r] = {table_.nodes[node], table_.nodes[node + 1]};
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void combine(Index slot, const Emissivities& so_far,
                                           const ByCorner<float>& growths) {
    for_bundle([&](int r) {
      const double before = emissivities_[r];
      const auto clear = static_cast<float>(1 - before);
      // No emissivity may leave the range from 0 to 1.
      const auto bounded = [&](float growth) { return limited(growth, -so_far.heads[r], clear); };
      const auto at_level = [&](int side) {
        return bounded(blend(bounded(growths[2 * side][r]), bounded(growths[2 * side + 1][r]),
                             temperature_weights_[side][slot + r]));
      };
      const float blended = bounded(blend(at_level(0), at_level(1), pressure_weights_[slot + r]));
      const float growth = curves_[0][slot + r] < 0 ? 0 : blended;
      const bool is_opaque = clear < static_cast<float>(opaque);
      const float absorption = growth / clear;
      absorptions_[slot + r] = is_opaque ? 1 : absorption;
      emissivities_[r] = before + (is_opaque ? 0 : growth);
    });
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void for_corners(const Body& body) {
    MINIAPP_UNROLL
    for (int c = 0; c < corners; ++c) for_bundle([&](int r) { body(c, r); });
  }

  DeviceTable table_;
  PointArrays<int> curves_;
  PointArrays<float> temperature_weights_;
  const float* pressure_weights_;
  const float* columns_;
  float* absorptions_;
  double emissivities_[bundle_rays] = {};
};

KOKKOS_FORCEINLINE_FUNCTION void absorb_by_growth(const Workspace& work, const Model& model,
                                                  int table, int first_ray) {
  Growth growth(work, model, table);
  const Index end = work.slot(first_ray, work.points_of_bundle(first_ray));
  for (Index slot = work.slot(first_ray, 0); slot < end; slot += group_rays) growth.add(slot);
}

}  // namespace miniapp::radiance
