#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/job_results.hpp"
#include "radiance/kernels/forward_model.hpp"
#include "radiance/lanes/lane_plan.hpp"

namespace miniapp::radiance {

/// Pairs an array on the device with a pinned one on the host, for asynchronous copies.
template <class T>
struct Staged {
  explicit Staged(Index size) : host("radiance: staging", size), device("radiance: lane", size) {}

  const T* send(const std::vector<T>& values, const ExecutionSpace& stream) const {
    std::ranges::copy(values, host.data());
    copy(device, host, values.size(), stream);
    return device.data();
  }
  void fetch(std::size_t count, const ExecutionSpace& stream) const {
    copy(host, device, count, stream);
  }

  Kokkos::View<T*, PinnedSpace> host;
  Kokkos::View<T*, MemorySpace> device;

private:
  template <class To, class From>
  static void copy(const To& to, const From& from, std::size_t count,
                   const ExecutionSpace& stream) {
    if (count > 0) Kokkos::deep_copy(stream, To(to.data(), count), From(from.data(), count));
  }
};

/// A lane has the buffers for one package, and a stream of its own on the device.
class Lane {
public:
  Lane(const Model& model, const LaneShape& shape, const ExecutionSpace& stream)
      : model_(model),
        rays_(round_up(shape.rays, group_rays)),
        stream_(stream),
        sights_(rays_),
        levels_(shape.levels),
        amounts_(Index{shape.levels} * (model.gases + model.windows)),
        paths_(rays_),
        spectra_(Index{rays_} * 2 * model.channel_count) {
    work_.paths = paths_.device.data();
    work_.spectra = spectra_.device.data();
    reserve_points(shape.points);
  }

  /// Returns before the device has finished. The lane must be idle.
  void start(Package package) {
    jobs_ = std::move(package.jobs);
    has_continua_ = package.has_continua;
    work_.rays = static_cast<int>(jobs_.size());
    work_.sights = sights_.send(package.sights, stream_);
    work_.levels = levels_.send(package.levels, stream_);
    work_.amounts = amounts_.send(package.amounts, stream_);
    launch();
  }

  /// Waits for the package, if there is one, and leaves the lane idle.
  void finish(JobResults& job_results) {
    if (jobs_.empty()) return;
    stream_.fence();
    if (const int needed = longest_ray(); needed > work_.capacity) {
      reserve_points(needed);
      launch();
      stream_.fence();
    }
    const Index channels = model_.channel_count;
    for (int ray = 0; ray < work_.rays; ++ray) {
      const Index job = jobs_[ray];
      const Path& path = paths_.host(ray);
      const double* spectrum = &spectra_.host(2 * channels * ray);
      std::copy_n(spectrum, channels, job_results.radiance[job]);
      std::copy_n(spectrum + channels, channels, job_results.transmittance[job]);
      *job_results.tangent_altitude[job] = path.tangent.altitude;
      *job_results.tangent_longitude[job] = path.tangent.longitude;
      *job_results.tangent_latitude[job] = path.tangent.latitude;
      *job_results.points[job] = path.points;
    }
    jobs_.clear();
  }

private:
  void launch() const {
    Model model = model_;
    if (!has_continua_) model.channels = model.channels_without_continua;
    launch_forward_model(work_, model, stream_);
    paths_.fetch(jobs_.size(), stream_);
    spectra_.fetch(jobs_.size() * 2 * model_.channel_count, stream_);
  }

  [[nodiscard]] int longest_ray() const {
    int most = 0;
    for (int ray = 0; ray < work_.rays; ++ray) most = std::max(most, paths_.host(ray).points);
    if (most <= most_points) return most;
    throw RunError(fmt::format(
        "a ray is still in the atmosphere after {} points: refraction may have trapped it",
        most_points));
  }

  void reserve_points(int points) {
    point_arrays_.clear();
    work_.capacity = points;
    for (double** array : {&work_.altitudes, &work_.steps, &work_.pressures, &work_.temperatures,
                           &work_.lengths, &work_.water_ratios}) {
      *array = allocate<double>(1)[0];
    }
    work_.extinction_depths = allocate<double>(model_.windows);
    work_.columns = allocate<float>(model_.gases);
    work_.cells = {allocate<int>(2 * model_.grid_count), allocate<float>(2 * model_.grid_count),
                   allocate<float>(model_.grid_count)};
    work_.absorptances = allocate<float>(model_.table_count);
  }

  template <class T>
  PointArrays<T> allocate(int arrays) {
    const Index slots = Index{rays_} * work_.capacity + padding_slots;
    const auto& bytes = point_arrays_.emplace_back(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("radiance: points")),
        arrays * slots * sizeof(T));
    if (!on_gpu) prefer_huge_pages(bytes.data(), bytes.size());
    Kokkos::deep_copy(bytes, 0);
    return {reinterpret_cast<T*>(bytes.data()), slots};
  }

  Model model_;
  int rays_;
  ExecutionSpace stream_;
  Staged<LineOfSight> sights_;
  Staged<Level> levels_;
  Staged<double> amounts_;
  Staged<Path> paths_;
  Staged<double> spectra_;
  std::vector<Kokkos::View<char*, MemorySpace>> point_arrays_;
  Workspace work_{};
  std::vector<Index> jobs_;
  bool has_continua_ = true;
};

}  // namespace miniapp::radiance
