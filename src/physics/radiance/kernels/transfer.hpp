#pragma once

// Sums what a ray's segments emit, each dimmed by those between it and the observer.

#include "physics/radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// Of the extinction and of those continua that the channel has.
KOKKOS_FORCEINLINE_FUNCTION void optical_depths(const Workspace& work, const Model& model,
                                                const Channel& channel, Index slot,
                                                double (&depths)[bundle_rays]) {
  const Continua& continua = channel.continua;
  const double* p = work.pressures + slot;
  const double* t = work.temperatures + slot;
  const double* extinctions = work.extinction_depths[channel.window] + slot;
  for_bundle([&](int r) { depths[r] = extinctions[r]; });
  if (continua.co2.is_on) {
    const float* columns = work.columns[model.carbon_dioxide] + slot;
    for_bundle([&](int r) { depths[r] += continua.co2.depth(p[r], t[r], columns[r]); });
  }
  if (continua.h2o.is_on) {
    const float* columns = work.columns[model.water] + slot;
    const double* ratios = work.water_ratios + slot;
    for_bundle([&](int r) { depths[r] += continua.h2o.depth(p[r], t[r], columns[r], ratios[r]); });
  }
  const double* lengths = work.lengths + slot;
  if (continua.n2.is_on) {
    for_bundle([&](int r) { depths[r] += continua.n2.depth(p[r], t[r], lengths[r]); });
  }
  if (continua.o2.is_on) {
    for_bundle([&](int r) { depths[r] += continua.o2.depth(p[r], t[r], lengths[r]); });
  }
}

/// Of segments, through the gases and all else.
KOKKOS_FORCEINLINE_FUNCTION void transmittances_of(const Workspace& work, const Model& model,
                                                   const Channel& channel, Index slot,
                                                   double (&shares)[bundle_rays]) {
  optical_depths(work, model, channel, slot, shares);
  for_bundle([&](int r) { shares[r] = exponential(-shares[r]); });
  for (int table = channel.first_table; table < channel.end_table; ++table) {
    const float* absorptions = work.absorptions[table] + slot;
    for_bundle([&](int r) { shares[r] *= 1. - absorptions[r]; });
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
  for (int point = 0; point < most; ++point) {
    const Index slot = work.slot(first_ray, point);
    double shares[bundle_rays];
    transmittances_of(work, model, channel, slot, shares);
    for_bundle([&](int r) {
      const double own_share = shares[r];
      const double share = point < points[r] ? own_share : 1;
      radiances[r] += source.at(work.temperatures[slot + r]) * (1 - share) * transmittances[r];
      transmittances[r] *= share;
    });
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
