#include "easywave/nests/setups.hpp"

#include <utility>

namespace miniapp::easywave::nests {

std::vector<coast::GridSetup> nest_setups(Groundwork& groundwork, const Meshes& meshes,
                                          const InstallSource& install_source) {
  const Inputs& inputs = groundwork.inputs();
  std::vector<coast::GridSetup> setups;
  for (std::size_t k = 1; k < meshes.size(); ++k) {
    const Place& place = inputs.layout()[k];
    coast::GridSetup setup = coast::grid_setup(inputs.parameters(), place.lattice,
                                               groundwork.relief(k, meshes[k]), meshes[k]);
    setup.prefix = place.prefix();
    setup.boundaries.fill({coast::Boundary::Kind::nested});
    install_source(setup, meshes[k].owned());
    setups.push_back(std::move(setup));
  }
  return setups;
}

}  // namespace miniapp::easywave::nests
