#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/volume.hpp>

#include "heat/clock.hpp"
#include "heat/keys.hpp"
#include "heat/region.hpp"

namespace miniapp::heat {

/// How a quantity is spread over the mesh: a file or a uniform value, and patches on top.
struct Distribution {
  struct Patch {
    Region region;
    double value;
  };

  [[nodiscard]] bool is_uniform() const { return !file && patches.empty(); }
  [[nodiscard]] bool is_zero() const { return is_uniform() && uniform == 0; }

  double uniform = 0;
  std::optional<io::VolumeFile> file{};
  std::vector<Patch> patches{};
};

/// The condition on one side of the domain. An insulated side has a flux of 0.
struct Side {
  enum class Kind { flux, temperature, transfer, periodic };

  Kind kind = Kind::flux;
  /// The flux, the temperature or the transfer coefficient.
  double value = 0;
  double ambient = 0;
};

struct Probe {
  std::string name;
  /// The cell that holds its point.
  std::array<Index, 3> cell;
};

enum class Preconditioner { multigrid, diagonal, none };

/// A heat problem, in the form in which the plug-in uses it.
struct Case {
  /// Opens the files, and refuses what the schema cannot see.
  explicit Case(const Parameters& parameters);

  [[nodiscard]] const Distribution& operator[](Quantity quantity) const {
    return distributions.at(static_cast<std::size_t>(quantity));
  }
  [[nodiscard]] int side_count() const { return 2 * grid.dimensions; }
  [[nodiscard]] bool is_periodic(int axis) const {
    return sides.at(2 * static_cast<std::size_t>(axis)).kind == Side::Kind::periodic;
  }

  UniformGrid grid;
  std::array<Distribution, quantities.size()> distributions{};
  double ambient;
  /// These follow `side_names`.
  std::array<Side, side_names.size()> sides{};
  Clock clock;
  std::vector<Probe> probes;
  Preconditioner preconditioner;
  double tolerance;
  Index max_iterations;
  /// Where the case asks for a steady state, which it may turn out not to have.
  Origin steady_origin;
};

}  // namespace miniapp::heat
