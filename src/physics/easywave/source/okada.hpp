#pragma once

// The vertical displacement of the surface over a rectangular fault in an elastic half-space with
// equal Lamé constants: Y. Okada (1985), Bull. Seism. Soc. Am. 75(4), 1135–1154. In his symbols,
// for the strike slip U₁, the dip slip U₂ and the dip δ:
//
//     u_z = −U₁/2π·[d̃q/(R(R + η)) + q sin δ/(R + η) + I₄ sin δ]‖
//           −U₂/2π·[d̃q/(R(R + ξ)) + sin δ·atan(ξη/(qR)) − I₅ sin δ cos δ]‖
//
//     I₄ = [ln(R + d̃) − sin δ·ln(R + η)]/(2 cos δ), or −q/(2(R + d̃)) if cos δ = 0
//     I₅ cos δ = atan{[η(X + q cos δ) + X(R + X) sin δ]/[ξ(R + X) cos δ]}
//
// Chinnery's notation f(ξ, η)‖ is f(x, p) − f(x, p − W) − f(x − L, p) + f(x − L, p − W). The four
// corners' logarithms are taken as that of one product, and each corner's two arctangents as the
// argument of one complex number. That leaves 6 of 16 such functions, and no branch.

#include <numbers>

#include <miniapp/mesh.hpp>

#include "easywave/earth.hpp"
#include "easywave/relief/cell_mean.hpp"
#include "easywave/source/elementary.hpp"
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

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double uplift_at(double lon, double lat) const {
    const Position at = position_of(lon, lat);
    return uplift(at.x, at.y);
  }

  /// Returns into how many subcells a side of the cell must be cut to average the uplift over it,
  /// or 0 if its centre will do. The uplift varies on the scale of the distance to the fault's
  /// edge, so subcells are no larger than that. Eight cells away, the centre is within 1 %.
  [[nodiscard]] KOKKOS_FUNCTION int pieces_of(const GridCell& cell) const {
    const double side = larger(metres_east_ * cell.width, metres_per_degree * cell.height);
    const double distance = distance_to_edge(position_of(cell.lon, cell.lat));
    if (distance > 8 * side) return 0;
    constexpr double most_pieces = 16;
    const double nearest = larger(distance - side, depth_ - width_ * sin_dip_);
    return static_cast<int>(math::ceil(side / larger(nearest, side / most_pieces)));
  }

  /// x runs along the strike and y to its left, from above the start of the bottom edge.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double uplift(double x, double y) const {
    const double p = y * cos_dip_ + depth_ * sin_dip_;
    const double q = y * sin_dip_ - depth_ * cos_dip_;
    const Terms plus = at_corner(x, p, q).with(at_corner(x - length_, p - width_, q));
    const Terms minus = at_corner(x, p - width_, q).with(at_corner(x - length_, p, q));
    const double logarithms =
        logarithm(plus.r_d / minus.r_d) - sin_dip_ * logarithm(plus.r_eta / minus.r_eta);
    const double reciprocals = minus.sum_r_d * plus.r_d - plus.sum_r_d * minus.r_d;
    const bool is_vertical = cos_dip_ == 0;
    const double i4 = (is_vertical ? q * reciprocals : logarithms) /
                      (2 * (is_vertical ? plus.r_d * minus.r_d : cos_dip_));
    constexpr double factor = -0.5 / std::numbers::pi;
    return unless_singular(factor * strike_slip_ * (plus.strike - minus.strike + i4 * sin_dip_)) +
           unless_singular(factor * dip_slip_ * (plus.dip - minus.dip));
  }

private:
  /// The terms of one corner, or of the two that have the same sign.
  struct Terms {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Terms with(const Terms& other) const {
      return {strike + other.strike, dip + other.dip, r_d * other.r_d, r_eta * other.r_eta,
              r_d + other.r_d};
    }

    /// The brackets of U₁, without I₄, and of U₂.
    double strike;
    double dip;
    /// The products of R + d̃ and of R + η.
    double r_d;
    double r_eta;
    /// For two corners, Σ 1/(R + d̃) is this sum of R + d̃ over their product.
    double sum_r_d;
  };

  /// A complex number whose argument is atan(rise/run), which Okada takes as 0 for a run of 0.
  struct Slope {
    KOKKOS_FORCEINLINE_FUNCTION Slope(double rise, double run)
        : re(run == 0 ? 1 : math::fabs(run)), im(run == 0 ? 0 : (run < 0 ? -rise : rise)) {}

    double re;
    double im;
  };

  /// A point on the surface, in the coordinates that `uplift` takes.
  struct Position {
    double x;
    double y;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position position_of(double lon, double lat) const {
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
  KOKKOS_FORCEINLINE_FUNCTION static double unless_singular(double metres) {
    return math::fabs(metres) <= 1000 ? metres : 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Terms at_corner(double xi, double eta, double q) const {
    const double r = math::sqrt(xi * xi + eta * eta + q * q);
    const double x = math::sqrt(xi * xi + q * q);
    const double d = eta * sin_dip_ - q * cos_dip_;
    const Slope a(xi * eta, q * r);
    const Slope b(eta * (x + q * cos_dip_) + x * (r + x) * sin_dip_, xi * (r + x) * cos_dip_);
    const double angle = argument(a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im);
    return {q * (d + r * sin_dip_) / (r * (r + eta)), d * q / (r * (r + xi)) + sin_dip_ * angle,
            r + d, r + eta, r + d};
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
