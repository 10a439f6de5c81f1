#include "easywave/coast/scheme/state.hpp"

#include <limits>
#include <utility>

#include <miniapp/device.hpp>

namespace miniapp::easywave::coast {
namespace {

constexpr float unset = std::numeric_limits<float>::quiet_NaN();

void upload(Patch&& given, const Field<float>& field) {
  const Patch patch = std::move(given);
  for (const Box& band : bands_of(field.owned())) copy_from_host(patch, field.slab(band));
}

/// Measures the bed from the sea level, and lays the surface on it wherever it would lie below.
void settle(const Field<float>& surface, const Field<float>& bed, float sea_level,
            const Box& cells) {
  for_each_cell(
      "coast: settle", cells, KOKKOS_LAMBDA(int i, int j) {
        bed(i, j) -= sea_level;
        surface(i, j) = larger(surface(i, j), bed(i, j));
      });
}

/// Stops the flow through the closed ones among the faces towards the cell (dx, dy).
void close_dry_faces(const Field<float>& velocity, const State& state, int dx, int dy,
                     float dry_depth, const Box& cells) {
  const Field<float> surface = state.surface.current;
  const Field<float> bed = state.bed;
  for_each_cell(
      "coast: close dry faces", cells, KOKKOS_LAMBDA(int i, int j) {
        const float level = larger(surface(i, j), surface(i + dx, j + dy));
        if (level - larger(bed(i, j), bed(i + dx, j + dy)) <= dry_depth) velocity(i, j) = 0;
      });
}

enum class Start { level, zero };

/// Gives the wet cells of a map their first value.
void begin_map(const Field<float>& map, Start start, const State& state, const Model& model,
               const Box& cells) {
  if (!is_allocated(map)) return;
  const Field<float> surface = state.surface.current;
  const Field<float> bed = state.bed;
  const float wet_depth = model.wet_depth;
  const float sea_level = model.sea_level;
  for_each_cell(
      "coast: begin map", cells, KOKKOS_LAMBDA(int i, int j) {
        if (surface(i, j) - bed(i, j) <= wet_depth) return;
        map(i, j) = start == Start::level ? surface(i, j) + sea_level : 0;
      });
}

Field<float> map_if(bool is_wanted, const char* name, const Decomposition& mesh, int halo) {
  if (!is_wanted) return {};
  Field<float> map(name, mesh, halo);
  map.fill(unset);
  return map;
}

}  // namespace

Uplift::Uplift(Patch&& given, const Box& owned)
    : cells(given.box.empty() ? Box{} : given.box.relative_to(owned)),
      values(to_device("coast: uplift", Patch(std::move(given)).values)) {}

void State::lift(const Uplift& uplift) const {
  const Field<float> ground = bed;
  const Field<float> level = surface.current;
  // A step does not write the cells that it skips, so they need the surface in both buffers.
  const Field<float> spare = surface.spare;
  const Box cells = uplift.cells;
  const float* const values = uplift.values.data();
  for_each_cell(
      "coast: add uplift", cells, KOKKOS_LAMBDA(int i, int j) {
        const float rise = values[(j - cells.y0) * cells.width() + i - cells.x0];
        ground(i, j) += rise;
        spare(i, j) = level(i, j) += rise;
      });
}

State::State(const Model& model, GridSetup& setup, const Decomposition& mesh)
    : surface("surface", mesh, model.halo()),
      u("east velocity", mesh, model.halo()),
      v("north velocity", mesh, model.halo()),
      bed("bed", mesh, model.halo()) {
  const int halo = model.halo();
  const Box cells = mesh.local();
  upload(std::move(setup.bed), bed);
  upload(std::move(setup.surface), surface.current);
  upload(std::move(setup.east_velocity), u.current);
  upload(std::move(setup.north_velocity), v.current);
  if (model.has_manning_grid) {
    manning = Field<float>("manning", mesh, halo);
    upload(std::move(setup.manning), manning);
  }
  settle(surface.current, bed, model.sea_level, cells);
  for (Patch& given : setup.initial_uplifts) {
    const Uplift uplift(std::move(given), mesh.owned());
    lift(uplift);
    device::fence();
  }
  halo::Exchange<float>(mesh, 1, halo::Corners::without, 2)({surface.current, bed});
  close_dry_faces(u.current, *this, 1, 0, model.dry_depth, cells);
  close_dry_faces(v.current, *this, 0, 1, model.dry_depth, cells);
  // A step does not write the cells that it skips, in which the velocities are 0.
  surface.spare.copy_from(surface.current);

  peak = map_if(true, "peak", mesh, halo);
  arrival = map_if(model.maps.arrival, "arrival", mesh, halo);
  trough = map_if(model.maps.trough, "trough", mesh, halo);
  peak_time = map_if(model.maps.peak_time, "peak time", mesh, halo);
  speed = map_if(model.maps.speed, "speed", mesh, halo);
  momentum_flux = map_if(model.maps.momentum_flux, "momentum flux", mesh, halo);
  for (const Field<float>& map : {peak, trough}) begin_map(map, Start::level, *this, model, cells);
  for (const Field<float>& map : {peak_time, speed, momentum_flux}) {
    begin_map(map, Start::zero, *this, model, cells);
  }
}

}  // namespace miniapp::easywave::coast
