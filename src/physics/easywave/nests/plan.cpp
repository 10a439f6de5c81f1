#include "easywave/nests/plan.hpp"

#include "easywave/coast/model.hpp"
#include "easywave/keys.hpp"

namespace miniapp::easywave::nests {

void add_to_plan(Plan& plan, const Inputs& inputs, Index phases) {
  const Layout& layout = inputs.layout();
  const coast::Model model(inputs.parameters());
  for (auto place = layout.begin() + 1; place != layout.end(); ++place) {
    const coast::Geometry geometry{place->lattice, model.cartesian};
    const double middle = static_cast<double>(place->lattice.nodes.y) / 2;
    plan.further_meshes.push_back(
        {place->name,
         fmt::format("{}; cells of {:.3g} × {:.3g} m",
                     limits_of(place->lattice, coordinates_of(inputs.parameters())),
                     geometry.width(middle), geometry.height()),
         place->lattice.nodes,
         model.bytes_per_cell() + static_cast<double>(phases * sizeof(float))});
  }
}

}  // namespace miniapp::easywave::nests
