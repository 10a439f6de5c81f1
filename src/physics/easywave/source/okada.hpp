#pragma once

// The vertical displacement of the surface over a rectangular fault in an elastic half-space with
// equal Lamé constants: Y. Okada (1985), Bull. Seism. Soc. Am. 75(4), 1135–1154. In his symbols,
// for the strike slip U₁, the dip slip U₂ and the dip δ:
//
//     u_z = −U₁/2π·[d̃q/(R(R + η)) + q sin δ/(R + η) + I₄ sin δ]‖
//           −U₂/2π·[d̃q/(R(R + ξ)) + sin δ·atan(ξη/(qR)) − I₅ sin δ cos δ]‖
//
// Chinnery's notation f(ξ, η)‖ is f(x, p) − f(x, p − W) − f(x − L, p) + f(x − L, p − W).

#include <numbers>

#include <miniapp/mesh.hpp>

#include "easywave/earth.hpp"
#include "easywave/relief/cell_mean.hpp"
#include "easywave/source/fault.hpp"

namespace miniapp::easywave {

class Okada {
public:
  Okada() = default;
  explicit Okada(const Fault& fault)
      : lon_(fault.lon),
        lat_(fault.lat),
        metres_east_(metres_per_degree * std::cos(radians(fault.lat))),
        sin_strike_(std::sin(radians(fault.strike))),
        cos_strike_(std::cos(radians(fault.strike))),
        sin_dip_(std::sin(radians(fault.dip))),
        cos_dip_(std::abs(std::cos(radians(fault.dip))) < 1e-10 ? 0 : std::cos(radians(fault.dip))),
        x0_(fault.along * fault.length),
        y0_(fault.up * fault.width * cos_dip_),
        depth_(fault.bottom_depth),
        length_(fault.length),
        width_(fault.width),
        strike_slip_(fault.slip * std::cos(radians(fault.rake))),
        dip_slip_(fault.slip * std::sin(radians(fault.rake))) {}

  [[nodiscard]] KOKKOS_FUNCTION double uplift_at(double lon, double lat) const {
    const Position at = position_of(lon, lat);
    return uplift(at.x, at.y);
  }

  /// Averages the uplift over a cell. It varies on the scale of the distance to the fault's edge,
  /// so the quadrature's subcells are no larger than that. Eight cells away, the value at the
  /// centre is within 1 % of the mean.
  [[nodiscard]] KOKKOS_FUNCTION double mean_uplift(const GridCell& cell) const {
    const double side = larger(metres_east_ * cell.width, metres_per_degree * cell.height);
    const Position centre = position_of(cell.lon, cell.lat);
    const double distance = distance_to_edge(centre);
    if (distance > 8 * side) return uplift(centre.x, centre.y);
    constexpr double most_pieces = 16;
    const double nearest = larger(distance - side, depth_ - width_ * sin_dip_);
    const auto pieces = static_cast<int>(math::ceil(side / larger(nearest, side / most_pieces)));
    return mean_over(cell, pieces, pieces,
                     [&](double lon, double lat) { return uplift_at(lon, lat); });
  }

  /// x runs along the strike and y to its left, from above the start of the bottom edge.
  [[nodiscard]] KOKKOS_FUNCTION double uplift(double x, double y) const {
    const double p = y * cos_dip_ + depth_ * sin_dip_;
    const double q = y * sin_dip_ - depth_ * cos_dip_;
    Parts sum;
    for (int corner = 0; corner < 4; ++corner) {
      const Parts parts =
          at_corner(corner / 2 == 0 ? x : x - length_, corner % 2 == 0 ? p : p - width_, q);
      const double sign = corner == 0 || corner == 3 ? 1 : -1;
      sum.strike += sign * parts.strike;
      sum.dip += sign * parts.dip;
    }
    constexpr double factor = -0.5 / std::numbers::pi;
    return unless_singular(factor * strike_slip_ * sum.strike) +
           unless_singular(factor * dip_slip_ * sum.dip);
  }

private:
  struct Parts {
    double strike = 0;
    double dip = 0;
  };

  /// A point on the surface, in the coordinates that `uplift` takes.
  struct Position {
    double x;
    double y;
  };

  [[nodiscard]] KOKKOS_FUNCTION Position position_of(double lon, double lat) const {
    const double east = metres_east_ * (lon - lon_);
    const double north = metres_per_degree * (lat - lat_);
    return {east * sin_strike_ + north * cos_strike_ + x0_,
            north * sin_strike_ - east * cos_strike_ + y0_};
  }

  [[nodiscard]] KOKKOS_FUNCTION double distance_to_edge(const Position& at) const {
    const double p = at.y * cos_dip_ + depth_ * sin_dip_;
    const double q = at.y * sin_dip_ - depth_ * cos_dip_;
    // These are the distances beyond the nearer end and the nearer side, in the fault's plane.
    const double along = larger(-at.x, at.x - length_);
    const double across = larger(-p, p - width_);
    const double beyond = larger(along, across);
    const double beside = larger(smaller(along, across), 0.0);
    return math::sqrt(beyond * beyond + beside * beside + q * q);
  }

  /// Drops the poles that the solution has where a fault breaks the surface. No slip exceeds 1000
  /// m, so no true displacement does.
  KOKKOS_FUNCTION static double unless_singular(double metres) {
    return math::fabs(metres) <= 1000 ? metres : 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION Parts at_corner(double xi, double eta, double q) const {
    const double r = math::sqrt(xi * xi + eta * eta + q * q);
    const double d = eta * sin_dip_ - q * cos_dip_;
    double i4 = -q / (2 * (r + d));
    double i5 = 0;
    if (cos_dip_ != 0) {
      const double x = math::sqrt(xi * xi + q * q);
      const double rise = eta * (x + q * cos_dip_) + x * (r + x) * sin_dip_;
      i4 = (math::log(r + d) - sin_dip_ * math::log(r + eta)) / (2 * cos_dip_);
      if (xi != 0) i5 = math::atan(rise / (xi * (r + x) * cos_dip_)) / cos_dip_;
    }
    const double angle = q != 0 ? math::atan(xi * eta / (q * r)) : 0;
    return {d * q / (r * (r + eta)) + q * sin_dip_ / (r + eta) + i4 * sin_dip_,
            d * q / (r * (r + xi)) + sin_dip_ * angle - i5 * sin_dip_ * cos_dip_};
  }

  double lon_;
  double lat_;
  double metres_east_;
  double sin_strike_;
  double cos_strike_;
  double sin_dip_;
  double cos_dip_;
  double x0_;
  double y0_;
  double depth_;
  double length_;
  double width_;
  double strike_slip_;
  double dip_slip_;
};

}  // namespace miniapp::easywave
