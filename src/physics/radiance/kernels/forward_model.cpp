#include "radiance/kernels/forward_model.hpp"

#include <miniapp/device.hpp>

#include "radiance/kernels/curtis_godson.hpp"
#include "radiance/kernels/growth.hpp"
#include "radiance/kernels/sample.hpp"
#include "radiance/kernels/trace.hpp"
#include "radiance/kernels/transfer.hpp"
#include "radiance/kernels/warp_rays.hpp"

namespace miniapp::radiance {
namespace {

/// Calls body(task, first ray) for each task and each bundle of rays. The rays run fastest, so that
/// a task's table stays in cache. Rays differ in length, so a CPU schedules them dynamically, and a
/// GPU launches them in small blocks.
template <int block_threads, class Body>
void for_each_bundle(const char* name, int tasks, const Workspace& work,
                     const ExecutionSpace& stream, const Body& body) {
  const int bundles = work.groups() * (group_rays / bundle_rays);
  using Policy =
      Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>,
                          Kokkos::LaunchBounds<block_threads>>;
  if (tasks == 0) return;
  Kokkos::parallel_for(
      name, without_waiting(Policy(stream, 0, tasks * bundles)), KOKKOS_LAMBDA(int item) {
#ifndef MINIAPP_GPU
        [[maybe_unused]] const FlushSubnormals flushing;
#endif
        body(item / bundles, item % bundles * bundle_rays);
      });
}

}  // namespace

Index warp_rays() { return Warp::lanes; }

void launch_forward_model(const Workspace& work, const Model& model, const ExecutionSpace& stream) {
  for_each_bundle<Warp::lanes>(
      "radiance: trace", 1, work, stream, KOKKOS_LAMBDA(int /*task*/, int first_ray) {
        for (int ray = first_ray; ray < first_ray + bundle_rays; ++ray) {
          work.paths[ray] = ray < work.rays ? trace(work, model.tracing, ray) : Path{};
        }
      });
  for_each_bundle<128>(
      "radiance: sample", work.capacity, work, stream, KOKKOS_LAMBDA(int point, int first_ray) {
        if (point >= work.points_of_bundle(first_ray)) return;
        for (int ray = first_ray; ray < first_ray + bundle_rays; ++ray) {
          if (point < work.points_of(ray)) {
            sample(work, model, ray, point);
          } else {
            sample_vacuum(work, model, work.slot(ray, point));
          }
        }
      });
  if (model.uses_curtis_godson) {
    for_each_bundle<128>(
        "radiance: Curtis-Godson", model.table_count, work, stream,
        KOKKOS_LAMBDA(int table, int first_ray) {
          const int points = work.points_of_bundle(first_ray);
          for (int ray = first_ray; ray < first_ray + bundle_rays; ++ray) {
            absorb_by_curtis_godson(work, model, table, ray, points);
          }
        });
  } else {
    for_each_bundle<Warp::lanes>(
        "radiance: growth", model.table_count, work, stream,
        KOKKOS_LAMBDA(int table, int first_ray) {
          absorb_by_growth(work, model, table, first_ray);
        });
  }
  for_each_bundle<Warp::lanes>(
      "radiance: transfer", model.channel_count, work, stream,
      KOKKOS_LAMBDA(int channel, int first_ray) { transfer(work, model, channel, first_ray); });
}

}  // namespace miniapp::radiance
