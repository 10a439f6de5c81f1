#pragma once

// Integrates the radiative transfer equation from the observer outwards. Segment i has the Planck
// radiance B_i, the optical depth δ_i of the continua and the extinction, and the absorptance a_ig
// of each gas:
//
//     t_i = exp(−δ_i) Π_g (1 − a_ig),    τ_i = Π_(j<i) t_j,    I = Σ_i B_i (1 − t_i) τ_i
//
// A ray that ends on the ground adds τ B of its last point.

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// A bundle takes this many points at a time. A GPU has too few rays and channels to hide the
/// latency of one point's loads, so it issues those of several.
inline constexpr int block_points = on_gpu ? 4 : 1;
static_assert(2 * block_points * group_rays <= padding_slots);

using PointBlock = double[block_points][bundle_rays];

/// Calls body(value, slot) for each value of a block of points that starts at the slot `first`.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_block(PointBlock& values, Index first, const Body& body) {
  MINIAPP_UNROLL
  for (Index k = 0; k < block_points; ++k) {
    for_bundle([&](int r) { body(values[k][r], first + k * group_rays + r); });
  }
}

/// Finds the optical depths δ of the extinction and of those continua that the channel has.
KOKKOS_FORCEINLINE_FUNCTION void optical_depths(const Workspace& work, const Model& model,
                                                const Channel& channel, Index first,
                                                PointBlock& depths) {
  const Continua& continua = channel.continua;
  const double* p = work.pressures;
  const double* t = work.temperatures;
  const double* extinctions = work.extinction_depths[channel.window];
  for_block(depths, first, [&](double& depth, Index s) { depth = extinctions[s]; });
  const auto add = [&](const auto& depth_at) {
    for_block(depths, first, [&](double& depth, Index s) { depth += depth_at(s); });
  };
  if (continua.co2.is_on) {
    const float* columns = work.columns[model.carbon_dioxide];
    add([&](Index s) { return continua.co2.depth(p[s], t[s], columns[s]); });
  }
  if (continua.h2o.is_on) {
    const float* columns = work.columns[model.water];
    add([&](Index s) { return continua.h2o.depth(p[s], t[s], columns[s], work.water_ratios[s]); });
  }
  if (continua.n2.is_on) {
    add([&](Index s) { return continua.n2.depth(p[s], t[s], work.lengths[s]); });
  }
  if (continua.o2.is_on) {
    add([&](Index s) { return continua.o2.depth(p[s], t[s], work.lengths[s]); });
  }
}

/// Finds the segments' transmittances t, through the gases, the continua and the extinction.
KOKKOS_FORCEINLINE_FUNCTION void transmittances_of(const Workspace& work, const Model& model,
                                                   const Channel& channel, Index first,
                                                   PointBlock& segments) {
  optical_depths(work, model, channel, first, segments);
  for_block(segments, first,
            [&](double& segment, Index /*slot*/) { segment = exponential(-segment); });
  for (int table = channel.first_table; table < channel.end_table; ++table) {
    const float* absorptances = work.absorptances[table];
    for_block(segments, first, [&](double& segment, Index s) {
      segment *= 1. - absorptances[s];
      if constexpr (on_gpu) prefetch(absorptances + s + Index{block_points} * group_rays);
    });
  }
}

KOKKOS_FORCEINLINE_FUNCTION void transfer(const Workspace& work, const Model& model, int number,
                                          int first_ray) {
  const Channel channel = model.channels[number];
  const SourceTable& source = model.sources[number];
  double radiances[bundle_rays] = {};
  double transmittances[bundle_rays];
  int points[bundle_rays];
  for (int r = 0; r < bundle_rays; ++r) {
    transmittances[r] = 1;
    points[r] = work.points_of(first_ray + r);
  }
  const int most = work.points_of_bundle(first_ray);
  for (int point = 0; point < most; point += block_points) {
    const Index first = work.slot(first_ray, point);
    PointBlock sources;
    for_block(sources, first,
              [&](double& value, Index s) { value = source.at(work.temperatures[s]); });
    PointBlock segments;
    transmittances_of(work, model, channel, first, segments);
    MINIAPP_UNROLL
    for (int k = 0; k < block_points; ++k) {
      for_bundle([&](int r) {
        const double segment = segments[k][r];
        const double emitted = sources[k][r] * (1 - segment) * transmittances[r];
        const bool is_on_ray = point + k < points[r];
        radiances[r] += is_on_ray ? emitted : 0;
        transmittances[r] *= is_on_ray ? segment : 1;
      });
    }
  }
  for (int r = 0; r < bundle_rays && first_ray + r < work.rays; ++r) {
    const int ray = first_ray + r;
    if (points[r] > 0 && work.paths[ray].hits_ground) {
      radiances[r] +=
          transmittances[r] * source.at(work.temperatures[work.slot(ray, points[r] - 1)]);
    }
    double* spectrum = work.spectra + Index{ray} * 2 * model.channel_count;
    spectrum[number] = radiances[r];
    spectrum[model.channel_count + number] = transmittances[r];
  }
}

}  // namespace miniapp::radiance
