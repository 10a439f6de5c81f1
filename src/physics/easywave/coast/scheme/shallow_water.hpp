#pragma once

// One time step of the nonlinear shallow-water equations, for the surface η over the bed z, the
// depth h = η − z, the velocity u = (u, v) and Manning's n:
//
//     ∂η/∂t + ∇·(hu) = 0
//     ∂u/∂t + (u·∇)u = −g∇η − f k×u − g n² |u| u / h^(4/3)
//
// The scheme is the momentum-conservative one of G. S. Stelling and S. P. A. Duinmeijer (2003),
// Int. J. Numer. Meth. Fluids 43, forward–backward in time on an Arakawa C grid: η lies in the
// cells, and u and v on their east and north faces. A dry cell has η = z. The Coriolis terms are
// averaged through the corners as in the linear model.
//
// Below, a prime marks a new value, and the subscripts are compass directions.

#include <miniapp/approximate.hpp>
#include <miniapp/sweep.hpp>

#include "easywave/coast/scheme/edges.hpp"
#include "easywave/coast/scheme/faces.hpp"
#include "easywave/coast/scheme/friction.hpp"
#include "easywave/coast/scheme/stepper.hpp"

namespace miniapp::easywave::coast {

/// Only a `Detailed` kernel has the fields from `manning` to `momentum_flux`, since they take
/// registers even when they are not used.
template <bool Rotating, bool Detailed>
struct ShallowWater : StepSettings {
  using Real = float;
  /// p and q are the transports through the east and north faces, divided by Δy.
  enum Fields {
    eta,
    u,
    v,
    bed,
    peak,
    arrival,
    manning,
    trough,
    peak_time,
    speed,
    momentum_flux,
    p = Detailed ? momentum_flux + 1 : manning,
    q
  };
  static constexpr int sums = 0;
  static constexpr auto roles = [] {
    std::array<sweep::Role, q + 1> all{};
    all.fill(sweep::Role::accumulator);
    all[eta] = all[u] = all[v] = sweep::Role::evolving;
    all[bed] = all[Detailed ? manning : bed] = sweep::Role::constant;
    all[p] = all[q] = sweep::Role::scratch;
    return all;
  }();

  static constexpr auto stages = [] {
    using namespace sweep;
    const auto ahead = sweep::east | sweep::north;
    const Stage transport = Stage().reads(eta, ahead).reads(bed, ahead).writes(p).writes(q);
    Stage mass = Stage().reads(p, sweep::west).reads(q, sweep::south).writes(eta);
    mass = mass.writes(peak).writes(arrival);
    Stage momentum = Stage().reads(eta, ahead).reads(bed, ahead).reads(u, cross | north_west);
    momentum = momentum.reads(v, cross | south_east).writes(u).writes(v);
    momentum = momentum.reads(p, sweep::west | ahead | north_west);
    momentum = momentum.reads(q, sweep::south | ahead | south_east);
    if (Rotating) {
      const auto corners = cross | north_east | north_west | south_east;
      momentum = momentum.reads(eta, corners).reads(bed, corners);
    }
    if (Detailed) {
      mass = mass.reads(u, sweep::west).reads(v, sweep::south).writes(trough).writes(peak_time);
      mass = mass.writes(speed).writes(momentum_flux);
      momentum = momentum.reads(manning, ahead);
    }
    return std::array{transport, mass, momentum};
  }();
  static constexpr int costly_stage = 2;
  static constexpr std::array hooks{sweep::Hook::of_sweep, sweep::Hook::row, sweep::Hook::uses,
                                    sweep::Hook::trimmed};
  /// Two steps fill a GPU thread's 255 registers, and the further fields would spill. On a CPU, the
  /// halo of eight steps is one vector of 16 cells.
  static constexpr sweep::Tuning tuning{.gpu_depth = Detailed ? 1 : 2,
                                        .cpu_depth = 8,
                                        .gpu_warps = 8,
                                        .cpu_rows = 2,
                                        .gpu_narrow_boundary = true};

  /// The transports, with the depth H of faces.hpp and the length L of the north face:
  ///
  ///     p = u·H(η upwind)        q = v·H(η upwind)·L/Δy
  ///
  /// They are 0 on the outer faces, which the next stage treats by itself.
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION void update(sweep::StageTag<0> /*transport*/, Cell& cell) const {
    const float along_x = face_flux(cell(u), cell(eta), cell.east(eta), cell(bed), cell.east(bed));
    const float along_y =
        face_flux(cell(v), cell(eta), cell.north(eta), cell(bed), cell.north(bed));
    // The flags are used as numbers, since GCC does not vectorise a selection by them.
    cell.set(p, along_x * number(cell.has_east));
    cell.set(q, along_y * (cell.row.north_face * number(cell.has_north)));
  }

  /// Continuity:
  ///
  ///     η′ = η − (Δt/Δx)·(p − p_w + q − q_s)
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION void update(sweep::StageTag<1> /*mass*/, Cell& cell) const {
    const float outflow = (cell(p) - cell.west(p)) + (cell(q) - cell.south(q));
    float level = multiply_add(-step * cell.row.inverse_width, outflow, cell(eta));
    if (!(cell.has_west && cell.has_east && cell.has_south && cell.has_north)) {
      level = edges.level(cell, cell(eta), cell(bed), level, step);
    }
    cell.set(eta, level);
    record_extremes(cell, level);
  }

  /// Momentum. For advection, the velocity outside an open side equals that inside.
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION void update(sweep::StageTag<2> /*momentum*/, Cell& cell) const {
    const float next_u = next_velocity<1, 0>(cell);
    const float next_v = next_velocity<0, 1>(cell);
    cell.set(u, either(cell.has_east, next_u, edges.passes(east) * cell.west(u)));
    cell.set(v, either(cell.has_north, next_v, edges.passes(north) * cell.south(v)));
  }

  [[nodiscard]] Forcing of_sweep(Index sweep) const { return forcing_at(sweep); }

  [[nodiscard]] KOKKOS_FUNCTION Row row(int y) const { return edges.row(rows[y], y); }

  [[nodiscard]] KOKKOS_FUNCTION bool uses(int field) const {
    return field == peak || (field == arrival && maps.arrival) ||
           (field == trough && maps.trough) || (field == peak_time && maps.peak_time) ||
           (field == speed && maps.speed) || (field == momentum_flux && maps.momentum_flux);
  }

  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    return active.trimmed(tile);
  }

private:
  static constexpr auto g = static_cast<float>(gravity);
  /// Slower flow, in m/s, is stopped, which keeps the water ahead of a wave exactly still. Cutting
  /// off the surface instead would lose volume.
  static constexpr float least_speed = 1e-12F;

  KOKKOS_FORCEINLINE_FUNCTION static float number(bool flag) { return static_cast<float>(flag); }

  KOKKOS_FORCEINLINE_FUNCTION static float either(bool flag, float if_set, float otherwise) {
    return flag ? if_set : otherwise;
  }

  /// The velocity on the face towards the cell (Dx, Dy). For u, the inflows into the volume around
  /// the face are the positive ones among
  ///
  ///     a_w = p_w + p      a_e = −(p + p_e)      a_s = q_s + q_se      a_n = −(q + q_e)
  ///
  /// and each brings the velocity u_k of the next face in its direction:
  ///
  ///     u* = u − gΔt·(η′_e − η′)/Δx + Coriolis + Σ a_k·(u_k − u) / max((h′ + h′_e)·Δx/Δt, Σ a_k)
  ///     u′ = u* / (1 + Δt·g·n²·|u| / H^(4/3))
  ///
  /// The face is closed unless the higher surface is more than the dry depth above the higher bed.
  template <int Dx, int Dy, class Cell>
  KOKKOS_FORCEINLINE_FUNCTION float next_velocity(const Cell& cell) const {
    constexpr int own = Dx == 1 ? u : v;
    constexpr int other = Dx == 1 ? v : u;
    constexpr int along = Dx == 1 ? p : q;
    constexpr int across = Dx == 1 ? q : p;
    // The offsets are a cells ahead and b to the side, so that v is the mirror image of u.
    const auto at = [&](int field, int a, int b) {
      return cell(field, a * Dx + b * Dy, a * Dy + b * Dx);
    };
    const float velocity = cell(own);

    const float behind = larger(at(along, -1, 0) + cell(along), 0.0F);
    const float ahead = larger(-cell(along) - at(along, 1, 0), 0.0F);
    const float across_below = at(across, 0, -1) + at(across, 1, -1);
    const float across_above = cell(across) + at(across, 1, 0);
    const float below = larger(across_below, 0.0F);
    const float above = larger(-across_above, 0.0F);
    const float from_behind = either(Dx == 1 ? cell.has_west : cell.has_south, at(own, -1, 0),
                                     edges.passes(Dx == 1 ? west : south) * velocity);
    float advection = behind * (from_behind - velocity);
    advection = multiply_add(ahead, at(own, 1, 0) - velocity, advection);
    advection = multiply_add(below, at(own, 0, -1) - velocity, advection);
    advection = multiply_add(above, at(own, 0, 1) - velocity, advection);
    const auto depths = [&](int b) {
      return (at(eta, 0, b) - at(bed, 0, b)) + (at(eta, 1, b) - at(bed, 1, b));
    };
    const float width_by_step = approximate::reciprocal(step * cell.row.inverse_width);
    const float water = larger(depths(0) * width_by_step, (behind + ahead) + (below + above));

    const float inverse_length = Dx == 1 ? cell.row.inverse_width : edges.inverse_height;
    float pushed = multiply_add(g * step * inverse_length, cell(eta) - at(eta, 1, 0), velocity);
    if constexpr (Rotating) {
      const auto corner = [&](float transports, int b) {
        return transports * approximate::reciprocal(larger(depths(0) + depths(b), dry_depth));
      };
      const float turn = Dx == 1 ? step * cell.row.inverse_width * height : -step;
      const float f_below = Dx == 1 ? cell.row.south_coriolis : cell.row.north_coriolis;
      pushed = multiply_add(turn * f_below, corner(across_below, -1), pushed);
      pushed = multiply_add(turn * cell.row.north_coriolis, corner(across_above, 1), pushed);
    }

    const float level = larger(cell(eta), at(eta, 1, 0));
    const float sideways =
        0.25F * ((cell(other) + at(other, 1, 0)) + (at(other, 0, -1) + at(other, 1, -1)));
    const float friction = water * friction_factor<Dx, Dy>(cell) *
                           drag(multiply_add(velocity, velocity, sideways * sideways),
                                signed_face_depth(level, cell(bed), at(bed, 1, 0)));
    // Advection and friction share one division. It gives only their increment, so that its
    // rounding cannot build up in the velocity.
    const float next = multiply_add(multiply_add(-pushed, friction, advection),
                                    approximate::reciprocal(water + friction), pushed);
    const bool is_open = level - larger(cell(bed), at(bed, 1, 0)) > dry_depth;
    return (is_open & !(math::fabs(next) < least_speed)) ? next : 0;
  }

  /// Returns Δt·g·n².
  template <int Dx, int Dy, class Cell>
  KOKKOS_FORCEINLINE_FUNCTION float friction_factor([[maybe_unused]] const Cell& cell) const {
    float n = uniform_manning;
    if constexpr (Detailed) {
      n = multiply_add(manning_weight, cell(manning) + cell(manning, Dx, Dy), n);
    }
    return g * step * n * n;
  }

  /// The maps start as NaN on dry land, and take levels from the relief's datum.
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION void record_extremes(Cell& cell, float level) const {
    const float depth = level - cell(bed);
    const float height_now = level + sea_level;
    const float now = cell.of_sweep.time;
    const bool is_wet = depth > wet_depth;
    const bool is_peak = is_wet & !(height_now <= cell(peak));
    const bool has_come = is_wet & (math::fabs(level) > arrival_threshold);
    cell.set(peak, is_peak ? height_now : cell(peak));
    cell.set(arrival, has_come ? smaller(cell(arrival), now) : cell(arrival));
    if constexpr (Detailed) {
      const float along_x = cell(u) + cell.west(u);
      const float along_y = cell(v) + cell.south(v);
      const float square = 0.25F * multiply_add(along_x, along_x, along_y * along_y);
      cell.set(peak_time, is_peak ? now : cell(peak_time));
      cell.set(trough, height_now < cell(trough) ? height_now : cell(trough));
      cell.set(speed, is_wet ? larger(cell(speed), approximate::sqrt(square)) : cell(speed));
      cell.set(momentum_flux,
               is_wet ? larger(cell(momentum_flux), depth * square) : cell(momentum_flux));
    }
  }
};

}  // namespace miniapp::easywave::coast
