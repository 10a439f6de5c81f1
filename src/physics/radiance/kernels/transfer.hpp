#pragma once

// Sums what a ray's segments emit, each dimmed by those between it and the observer.

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// A bundle takes so many points at a time. A GPU has too few rays and channels to hide the wait
/// for one point's values, so it asks for several.
inline constexpr int stretch_points = on_gpu ? 4 : 1;
static_assert(2 * stretch_points * group_rays <= spare_slots);

using Stretch = double[stretch_points][bundle_rays];

/// Calls body(value, slot) for each value of a stretch that starts at a slot.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_stretch(Stretch& values, Index first, const Body& body) {
  MINIAPP_UNROLL
  for (Index k = 0; k < stretch_points; ++k) {
    for_bundle([&](int r) { body(values[k][r], first + k * group_rays + r); });
  }
}

/// Of the extinction and of those continua that the channel has.
KOKKOS_FORCEINLINE_FUNCTION void optical_depths(const Workspace& work, const Model& model,
                                                const Channel& channel, Index first,
                                                Stretch& depths) {
  const Continua& continua = channel.continua;
  const double* p = work.pressures;
  const double* t = work.temperatures;
  const double* extinctions = work.extinction_depths[channel.window];
  for_stretch(depths, first, [&](double& depth, Index s) { depth = extinctions[s]; });
  const auto add = [&](const auto& depth_at) {
    for_stretch(depths, first, [&](double& depth, Index s) { depth += depth_at(s); });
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

/// Of segments, through the gases and all else.
KOKKOS_FORCEINLINE_FUNCTION void transmittances_of(const Workspace& work, const Model& model,
                                                   const Channel& channel, Index first,
                                                   Stretch& shares) {
  optical_depths(work, model, channel, first, shares);
  for_stretch(shares, first, [&](double& share, Index /*slot*/) { share = exponential(-share); });
  for (int table = channel.first_table; table < channel.end_table; ++table) {
    const float* absorptions = work.absorptions[table];
    for_stretch(shares, first, [&](double& share, Index s) {
      share *= 1. - absorptions[s];
      if constexpr (on_gpu) prefetch(absorptions + s + Index{stretch_points} * group_rays);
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
  for (int point = 0; point < most; point += stretch_points) {
    const Index first = work.slot(first_ray, point);
    Stretch sources;
    for_stretch(sources, first,
                [&](double& value, Index s) { value = source.at(work.temperatures[s]); });
    Stretch shares;
    transmittances_of(work, model, channel, first, shares);
    MINIAPP_UNROLL
    for (int k = 0; k < stretch_points; ++k) {
      for_bundle([&](int r) {
        const double share = shares[k][r];
        const double emitted = sources[k][r] * (1 - share) * transmittances[r];
        const bool is_on_ray = point + k < points[r];
        radiances[r] += is_on_ray ? emitted : 0;
        transmittances[r] *= is_on_ray ? share : 1;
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
