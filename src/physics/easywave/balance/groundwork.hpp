#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <miniapp/balance.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/inputs.hpp"
#include "easywave/legacy/original_files.hpp"
#include "easywave/source/source.hpp"

namespace miniapp::easywave {

/// There is one for each grid of the layout.
using Meshes = std::vector<Decomposition>;

/// Holds what does not depend on the cuts, and so outlasts the restarts that move them.
class Groundwork {
public:
  /// `may_restart` keeps what is costly to make again.
  Groundwork(std::shared_ptr<Inputs> inputs, Communicator comm, bool may_restart);

  [[nodiscard]] Inputs& inputs() { return *inputs_; }
  /// Computes the source, unless it has been kept. Collective.
  [[nodiscard]] Source& source();
  /// Returns a grid's relief on the owned nodes and one more all round, as far as the grid reaches.
  /// Grids are numbered as in the layout. Collective.
  [[nodiscard]] Patch relief(std::size_t grid, const Decomposition& mesh);
  /// They start with the first call.
  [[nodiscard]] OriginalFiles::Stopwatches& stopwatches();
  /// Frees what only a set-up needs, before the fields are made.
  void end_set_up();

private:
  std::shared_ptr<Inputs> inputs_;
  Communicator comm_;
  bool may_restart_;
  std::optional<Source> source_;
  /// Each rank keeps the relief of the box that it started with.
  std::map<std::size_t, balance::SavedInMemory> reliefs_;
  std::optional<OriginalFiles::Stopwatches> stopwatches_;
};

}  // namespace miniapp::easywave
