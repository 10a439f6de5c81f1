#pragma once

#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/inputs.hpp"
#include "easywave/source/source_lattice.hpp"
#include "easywave/source/uplift.hpp"

namespace miniapp::easywave {

/// The error for a source that leaves the sea at rest.
class NoDisplacement : public InputError {
public:
  using InputError::InputError;
};

/// The vertical displacement of the sea floor. It is computed on a lattice of its own, of which
/// every rank holds the whole, and then interpolated to the grid.
class Source {
public:
  /// The node counts that the memory estimate needs before the source is computed.
  struct Size {
    /// The nodes of the lattice, in all its frames.
    Index lattice = 0;
    /// An estimate of how many of the grid's nodes move.
    Index moved = 0;
  };
  /// While the lattice is gathered, each of its nodes takes at most two doubles.
  static constexpr int bytes_per_node = 2 * sizeof(double);

  /// This function and the constructor are collective.
  static Size size(Inputs& inputs, const Communicator& comm);

  Source(Inputs& inputs, Communicator comm, Processor processor);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
  /// Returns the largest displacement, up or down, land included.
  [[nodiscard]] double greatest() const { return greatest_; }

  /// Notes whether any of these nodes moves.
  void detect_effect(const Patch& depth, const Box& nodes);
  /// Refuses a source that moves none of the sea passed to `detect_effect`, and warns of one that
  /// lies partly outside the grid. Collective.
  void check_effect() const;

  /// Returns one step's uplift for each phase, on the part of `nodes` that the source reaches.
  /// They are nodes of the case's grid or of a nest in it.
  [[nodiscard]] std::vector<Patch> uplifts(const Rupture& rupture, const io::Lattice& grid,
                                           const Box& nodes) const;

private:
  void read_grid(Inputs& inputs);
  void average_over_cells();
  [[nodiscard]] std::vector<Patch> uplifts_of_frames(const Rupture& rupture,
                                                     const Interpolation& to_grid) const;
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
  /// An uplift grid that changes in time has a displacement for each of its times.
  std::vector<std::vector<double>> frames_;
  /// The displacement after all faults have slipped, or the one farthest from 0 among the frames.
  std::vector<double> total_;
  /// The bounding box of the lattice's nodes that move, grown by one node within the lattice.
  Box moved_;
  double greatest_ = 0;
  /// The norm of what the cut-off has dropped, over that of the whole uplift.
  double share_cut_off_ = 0;
  bool moves_grid_ = false;
  bool moves_sea_ = false;
};

}  // namespace miniapp::easywave
