#pragma once

#include <concepts>
#include <functional>
#include <utility>

namespace miniapp::solve {

/// A number on a boundary: a constant, or a function of (x, y) or (x, y, z) that runs on the host.
class Profile {
public:
  Profile(double value = 0) : constant_(value) {}
  template <std::invocable<double, double, double> Function>
  Profile(Function function) : function_(std::move(function)) {}
  template <std::invocable<double, double> Function>
  Profile(Function function)
      : function_([function](double x, double y, double /*z*/) { return function(x, y); }) {}

  double operator()(double x, double y, double z) const {
    return function_ ? function_(x, y, z) : constant_;
  }

private:
  double constant_ = 0;
  std::function<double(double, double, double)> function_;
};

/// A boundary condition, with n the outward normal. By default nothing flows through.
struct Boundary {
  enum class Kind { flux, value, robin };

  /// Dirichlet's condition: u = given.
  static Boundary value(Profile given) { return {Kind::value, std::move(given)}; }
  /// Neumann's condition: k ∂u/∂n = inflow.
  static Boundary flux(Profile inflow) { return {Kind::flux, std::move(inflow)}; }
  /// Robin's condition: k ∂u/∂n = transfer · (ambient − u).
  static Boundary robin(double transfer, Profile ambient) {
    return {Kind::robin, std::move(ambient), transfer};
  }

  Kind kind = Kind::flux;
  Profile data{};
  double transfer = 0;
};

}  // namespace miniapp::solve
