// Registers the plug-in that follows a tsunami across the open sea, from the earthquake to the
// coasts. The equations are in ocean/long_waves.hpp, and the time loop is in tsunami.cpp.

#include <miniapp/plugin.hpp>

#include "easywave/keys.hpp"
#include "easywave/legacy/flags.hpp"
#include "easywave/legacy/original_files.hpp"
#include "easywave/plan.hpp"
#include "easywave/relief/relief.hpp"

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

const Registration registration({
    .name = "easywave",
    .summary = "Tsunami propagation by the linear long-wave equations, as in easyWave",
    .schema = schema(),
    .plan = plan,
    .enlarge = enlarge,
    .original_forms = {{"easywave",
                        "easywave -grid FILE -source FILE -time MINUTES [FLAGS] [OPTIONS]",
                        [](const std::vector<std::string>& arguments,
                           const Communicator& /*comm*/) { return translate_flags(arguments); },
                        OriginalFiles::report_failure}},
});

}  // namespace
}  // namespace miniapp::easywave
