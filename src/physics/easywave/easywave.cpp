// Registers the plug-in that follows a tsunami across the open sea, from the earthquake to the
// coasts. The linear equations are in ocean/long_waves.hpp, with their time loop in tsunami.cpp.
// The nonlinear model, which floods the land, is in coast/, and the finer grids within either are
// in nests/.

#include <miniapp/plugin.hpp>

#include "easywave/coast/case/keys.hpp"
#include "easywave/coast/case/plan.hpp"
#include "easywave/keys.hpp"
#include "easywave/legacy/flags.hpp"
#include "easywave/legacy/original_files.hpp"
#include "easywave/nests/keys.hpp"
#include "easywave/plan.hpp"
#include "easywave/relief/relief.hpp"
#include "easywave/scenarios/scenarios.hpp"

namespace miniapp::easywave {
namespace {

/// For weak scaling, refines the grid over the same region and shortens the step to match.
void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  const Extent nodes = Relief(parameters).lattice().nodes;
  const Extent finer = enlarged(nodes, factor);
  keys.set("grid.nodes", finer);
  if (!parameters.has("time.step")) return;
  const double refinement = static_cast<double>(finer.y) / static_cast<double>(nodes.y);
  keys.set("time.step", fmt::format("{}", parameters.real("time.step") / refinement),
           parameters.origin("time.step"));
}

Plan plan_either_model(const Parameters& parameters, const Communicator& comm,
                       const std::shared_ptr<SharedInputs>& shared) {
  duration_key(parameters);
  coast::refuse_idle_keys(parameters);
  nests::check_keys(parameters);
  return is_nonlinear(parameters) ? coast::plan(parameters, comm, shared)
                                  : plan(parameters, comm, shared);
}

const Registration registration({
    .name = "easywave",
    .summary = "Tsunami propagation as in easyWave, and nonlinear inundation",
    .schema = schema(),
    .plan = [](const Parameters& parameters,
               const Communicator& comm) { return plan_either_model(parameters, comm, nullptr); },
    .enlarge = enlarge,
    .original_forms = {{"easywave",
                        "easywave -grid FILE -source FILE -time MINUTES [FLAGS] [OPTIONS]",
                        [](const std::vector<std::string>& arguments,
                           const Communicator& /*comm*/) { return translate_flags(arguments); },
                        OriginalFiles::report_failure}},
    .ensemble =
        [](const Parameters& parameters, const Communicator& comm) {
          return scenarios_of(parameters, comm, plan_either_model);
        },
});

}  // namespace
}  // namespace miniapp::easywave
