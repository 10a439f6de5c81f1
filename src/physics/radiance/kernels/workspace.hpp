#pragma once

// What the kernels see: the model, which is on the device once, and one lane's buffers.

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/lanes/package.hpp"
#include "radiance/tables/continua.hpp"
#include "radiance/tables/planck.hpp"
#include "radiance/tables/table.hpp"

namespace miniapp::radiance {

/// Neighbouring rays, whose points are interleaved in memory: a GPU's warp, or a CPU's vector.
inline constexpr int group_rays = on_gpu ? Warp::lanes : 16;
/// The rays that one thread takes through their points in step.
inline constexpr int bundle_rays = on_gpu ? 1 : group_rays;
/// At the end of each array of points. Kernels may read so far ahead, and an odd number of
/// groups keeps the arrays from falling on the same sets of a cache.
inline constexpr int spare_slots = (on_gpu ? 9 : 5) * group_rays;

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
  Place tangent;
  int points;  ///< May exceed the room for them; the package is then run again.
  bool hits_ground;
};

/// Arrays with a value for each point of each ray.
template <class T>
struct PointArrays {
  KOKKOS_FORCEINLINE_FUNCTION T* operator[](int which) const { return first + which * slots; }

  T* first;
  Index slots;
};

/// Where points lie in each grid. Of a cell's two levels, and of each level's two curves, one has
/// an even number and one an odd; that tells them apart, and stays so in the next cell. The first
/// index of these is 2 × grid, plus 1 for the odd level. Weights are those of the odd one.
struct Cells {
  PointArrays<int> curves;  ///< The colder of two; −1 if the table does not count here.
  PointArrays<float> temperature_weights;
  PointArrays<float> pressure_weights;  ///< By grid alone.
};

struct Workspace {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index slot(int ray, int point) const {
    return (Index{ray / group_rays} * room + point) * group_rays + ray % group_rays;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int points_of(int ray) const {
    return paths[ray].points <= room ? paths[ray].points : 0;
  }
  /// Of its longest ray. The others are filled up with points that hold no air.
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
  int room;  ///< For the points of one ray.

  const Sight* sights;
  const Level* levels;
  const double* amounts;

  double* altitudes;
  double* steps;  ///< To the next point.
  double* pressures;
  double* temperatures;
  double* lengths;  ///< Of the segment that the point stands for.
  double* water_ratios;
  PointArrays<double> extinction_depths;  ///< By window.
  PointArrays<float> columns;             ///< By gas.
  Cells cells;
  PointArrays<float> absorptions;  ///< By table: the share of the light that the segment takes.

  Path* paths;
  double* spectra;  ///< By ray: the radiances, then the transmittances.
};

}  // namespace miniapp::radiance
