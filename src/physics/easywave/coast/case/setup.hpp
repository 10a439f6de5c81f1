#pragma once

// Gathers what a grid starts from.

#include <string>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/coast/boundary.hpp"
#include "easywave/coast/model.hpp"
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave::coast {

/// Each patch covers this rank's cells, or is empty where the case gives no such grid.
struct GridSetup {
  /// It leads the names of the grid's variables and axes.
  std::string prefix{};
  io::Lattice lattice;
  /// The heights are measured from the relief's datum.
  Patch bed;
  Patch manning{};
  Patch surface{};
  /// The velocities lie on the cells' east and north faces.
  Patch east_velocity{};
  Patch north_velocity{};
  /// The ground has risen by these when the run starts, and `Grid::add_uplift` can add the others.
  /// An uplift may cover fewer cells.
  std::vector<Patch> initial_uplifts{};
  std::vector<Patch> uplifts{};
  Boundaries boundaries{};
  /// Some grid of the initial state overlaps this one.
  bool has_initial_state = false;
};

/// Interpolates the case's grids of friction and of the initial state to this rank's cells of any
/// lattice. Missing heights in the bed become high land. Collective.
GridSetup grid_setup(const Parameters& parameters, const io::Lattice& lattice, Patch bed,
                     const Decomposition& mesh);

/// Reads and checks the same grids on these cells, but keeps nothing. Returns `has_initial_state`.
/// Collective.
bool rehearse_layers(const Parameters& parameters, const io::Lattice& lattice, const Box& cells,
                     const Communicator& comm);

/// Refuses a case that has no water or an unstable step, and warns of one in which nothing moves.
/// `step` is that of the whole sea at rest.
void check_start(const Parameters& parameters, double step, const Boundaries& boundaries,
                 bool has_initial_state);

/// Returns the depth of the sea at rest, which is negative on land.
Patch still_depth(const Model& model, Patch bed);

/// Returns the step that suits the waves on these cells of the sea at rest, or ∞ if they are dry.
double still_water_step(const Model& model, const io::Lattice& lattice, const Patch& bed,
                        const Box& cells);

}  // namespace miniapp::easywave::coast
