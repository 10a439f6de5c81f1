#pragma once

#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/source/source_lattice.hpp"
#include "easywave/source/uplift.hpp"

namespace miniapp::easywave {

/// The faults of a case, in the grid's own longitudes; none if its source is a grid. Collective.
std::vector<Fault> read_faults(const Parameters& parameters, const io::Lattice& grid,
                               const Communicator& comm);

/// A source that leaves the sea at rest.
class NoDisplacement : public InputError {
public:
  using InputError::InputError;
};

/// How far the sea floor moves. It is worked out on a lattice of its own, which every rank holds.
class Source {
public:
  /// The nodes that a source takes, known before it is worked out.
  struct Size {
    Index lattice = 0;
    /// About so many of the grid's nodes move.
    Index moved = 0;
  };
  /// At most, for each node of the lattice.
  static constexpr int bytes_per_node = 2 * sizeof(double);

  /// Collective, as is the constructor.
  static Size size(const Parameters& parameters, const std::vector<Fault>& faults,
                   const io::Lattice& grid, const Communicator& comm);

  Source(Parameters parameters, const io::Lattice& grid, Communicator comm, Processor processor);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
  /// The largest motion, up or down, land included.
  [[nodiscard]] double greatest() const { return greatest_; }

  /// Notes whether any of these nodes moves.
  void look_for_effect(const Patch& depth, const Box& nodes);
  /// Refuses a source that has moved none of the sea that was looked at, and warns of one that the
  /// grid cuts. Collective.
  void check_effect() const;

  /// The uplift in one step of each phase, on those of these nodes that it reaches.
  [[nodiscard]] std::vector<Patch> uplifts(const Rupture& rupture, const Box& nodes) const;

private:
  void read_grid();
  void average_over_cells();
  [[nodiscard]] double total(Index x, Index y) const {
    return total_[y * sampling_.lattice.nodes.x + x];
  }
  [[nodiscard]] Origin origin() const;
  [[nodiscard]] double share_outside_grid() const;

  Parameters parameters_;
  Communicator comm_;
  io::Lattice grid_;
  std::vector<Fault> faults_;
  Sampling sampling_;
  /// When all has slipped.
  std::vector<double> total_;
  /// The lattice's nodes that move, with a still one around them where there is one.
  Box moved_;
  double greatest_ = 0;
  bool moves_grid_ = false;
  bool moves_sea_ = false;
};

}  // namespace miniapp::easywave
