#pragma once

// What the kernels see: the model, which is on the device once, and one lane's buffers.

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/lanes/package.hpp"
#include "radiance/tables/continua.hpp"
#include "radiance/tables/planck.hpp"
#include "radiance/tables/table.hpp"

namespace miniapp::radiance {

/// A group is as many neighbouring rays as fill a GPU's warp, or a 64-byte vector of floats on a
/// CPU. Their points are interleaved in memory.
inline constexpr int group_rays = on_gpu ? Warp::lanes : 16;
/// A bundle is the rays that one thread takes through their points in lockstep.
inline constexpr int bundle_rays = on_gpu ? 1 : group_rays;
/// Each array of points ends with this padding, since kernels read ahead. An odd number of groups
/// keeps the arrays from falling on the same sets of a cache.
inline constexpr int padding_slots = (on_gpu ? 9 : 5) * group_rays;

/// Calls body(r) for each ray of a bundle, in vector instructions.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_bundle(const Body& body) {
#ifdef MINIAPP_GPU
  body(0);
#else
#pragma omp simd
  for (int r = 0; r < bundle_rays; ++r) body(r);
#endif
}

struct DeviceGrid {
  const double* pressures;
  const int* first_curves;
  const double* temperatures;
  const char* usable;
  int levels;
};

struct DeviceTable {
  const int* first_nodes;
  const Node* nodes;
  const std::uint16_t* guides;
  int gas;
  int grid;
};

struct Channel {
  Continua continua;
  int window;
  int first_table;
  int end_table;
};

struct Model {
  const Channel* channels;
  const Channel* channels_without_continua;
  const SourceTable* sources;
  const DeviceTable* tables;
  const DeviceGrid* grids;
  int channel_count;
  int table_count;
  int grid_count;
  int gases;
  int windows;
  int carbon_dioxide;  ///< Its number among the gases, or −1.
  int water;
  Tracing tracing;
  bool uses_curtis_godson;
};

/// What tracing finds out about a ray.
struct Path {
  GeoPoint tangent;
  /// If this exceeds the lane's capacity, the lane grows and the package is run again.
  int points;
  bool hits_ground;
};

/// Arrays with a value for each point of each ray.
template <class T>
struct PointArrays {
  KOKKOS_FORCEINLINE_FUNCTION T* operator[](int which) const { return first + which * slots; }

  T* first;
  Index slots;
};

/// Tells where the points lie in each grid. A cell's two levels, and each level's two curves, are
/// stored by the parity of their numbers, not as lower and upper. A curve that the next cell shares
/// thus keeps its cursor. The first index is 2 × grid, plus 1 for the odd level, and each weight is
/// that of the odd level or curve.
struct Cells {
  /// The colder of a level's two curves, or −1 where the table has no data.
  PointArrays<int> curves;
  PointArrays<float> temperature_weights;
  /// These are indexed by the grid alone.
  PointArrays<float> pressure_weights;
};

struct Workspace {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index slot(int ray, int point) const {
    return (Index{ray / group_rays} * capacity + point) * group_rays + ray % group_rays;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int points_of(int ray) const {
    return paths[ray].points <= capacity ? paths[ray].points : 0;
  }
  /// Returns the points of a bundle's longest ray. The others are padded with empty points.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int points_of_bundle(int first_ray) const {
    int most = 0;
    for (int r = 0; r < bundle_rays; ++r) most = std::max(most, points_of(first_ray + r));
    return most;
  }
  /// The last group is filled up with rays that have no points.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int groups() const {
    return ceil_divide(rays, int{group_rays});
  }

  int rays;
  /// Each ray has space for this many points.
  int capacity;

  const LineOfSight* sights;
  const Level* levels;
  const double* amounts;

  double* altitudes;
  /// The distance from each point to the next.
  double* steps;
  double* pressures;
  double* temperatures;
  /// The length of the segment that each point stands for.
  double* lengths;
  double* water_ratios;
  PointArrays<double> extinction_depths;  ///< By window.
  PointArrays<float> columns;             ///< By gas.
  Cells cells;
  /// For each table, the segment's absorptance: the share of the light that it absorbs.
  PointArrays<float> absorptances;

  Path* paths;
  double* spectra;  ///< By ray: the radiances, then the transmittances.
};

}  // namespace miniapp::radiance
