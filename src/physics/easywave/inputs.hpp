#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/gauges/pois.hpp"
#include "easywave/nests/beds.hpp"
#include "easywave/relief/relief.hpp"
#include "easywave/shared_inputs.hpp"
#include "easywave/source/uplift_file.hpp"

namespace miniapp::easywave {

/// A case's input files. They are read once, and serve the plan, a dry run and the run itself.
class Inputs {
public:
  /// `shared` is null unless the case is one of a set of scenarios. Collective.
  Inputs(const Parameters& parameters, const Communicator& comm,
         std::shared_ptr<SharedInputs> shared = nullptr);

  /// These have the thresholds that are in force, which may be lower than the case's.
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const io::Lattice& grid() const { return grid_; }
  /// It has the outermost grid, and then any nests.
  [[nodiscard]] const nests::Layout& layout() const { return layout_; }
  /// The list is empty if the source is an uplift grid.
  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
  /// There is one for each fault, or for each frame of an uplift grid.
  [[nodiscard]] const std::vector<Timing>& timings() const { return timings_; }
  /// The points have not been placed on the grid yet.
  [[nodiscard]] const std::vector<Poi>& pois() const { return pois_; }

  /// These open their file again if it has been closed, and so may fail on some ranks alone.
  [[nodiscard]] const Relief& relief();
  [[nodiscard]] nests::Beds& beds();
  [[nodiscard]] const UpliftFile& uplift_file();
  /// Frees the grid files after the set-up, since each rank holds the whole of a text grid.
  void close_grids();

  /// Returns `make()`, which must not depend on the source or the duration. In a set of scenarios
  /// it is called once, and later ones get a copy.
  template <class Make>
  auto same_for_all_sources(const std::string& name, const Make& make) {
    if (!shared_) return make();
    if (!shared_->kept.contains(name)) shared_->kept.emplace(name, make());
    return std::any_cast<decltype(make())>(shared_->kept.at(name));
  }

private:
  void read_source(const Communicator& comm);

  Parameters parameters_;
  std::shared_ptr<SharedInputs> shared_;
  std::shared_ptr<const Relief> relief_;
  std::optional<nests::Beds> beds_;
  std::optional<UpliftFile> uplift_file_;
  io::Lattice grid_;
  nests::Layout layout_;
  std::vector<Fault> faults_;
  std::vector<Timing> timings_;
  std::vector<Poi> pois_;
};

}  // namespace miniapp::easywave
