// Registers the plug-in and its keys.

#include "jacobi/jacobi.hpp"

#include <miniapp/plugin.hpp>

#include "jacobi/legacy/sample_flags.hpp"

namespace miniapp::jacobi {
namespace {

bool is_single(const Parameters& parameters) { return parameters.text("precision") == "single"; }

template <int D>
PlanOf<D> plan(const Parameters& parameters, const Communicator& /*comm*/) {
  return is_single(parameters) ? plan_in<float, D>(parameters) : plan_in<double, D>(parameters);
}

template <int D>
std::unique_ptr<Simulation> create(const Parameters& parameters, const DecompositionOf<D>& mesh) {
  if (is_single(parameters)) return create_in<float, D>(parameters, mesh);
  return create_in<double, D>(parameters, mesh);
}

void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  if (parameters.dimensions() == 3) {
    keys.set("mesh.cells", enlarged(parameters.extent<3>("mesh.cells"), factor));
  } else {
    keys.set("mesh.cells", enlarged(parameters.extent<2>("mesh.cells"), factor));
  }
}

const Registration registration({
    .name = "jacobi",
    .summary = "Laplace's equation by Jacobi relaxation, as in NVIDIA's multi-GPU sample",
    .schema =
        {Key::integer("mesh.cells", "Values in x, y and optionally z, boundary included")
             .list_of(2, 3)
             .at_least(3)
             .at_most(longest_side),
         Key::choice("problem", {"sides", "eigenmode"},
                     "A sine on the sides, or one that decays inside and is checked")
             .by_default("sides"),
         Key::choice("precision", {"single", "double"}, "Of the solution").by_default("single"),
         Key::integer("solver.max_iterations", "The run ends normally after so many")
             .at_least(1)
             .by_default(1000)
             .adjustable(),
         Key::real("solver.tolerance", "Or when the norm of the change is at most this")
             .at_least(0)
             .by_default(1e-8),
         Key::integer("solver.check_every", "Iterations between two tests of the norm")
             .at_least(1)
             .by_default(1),
         Key::choice("report", {"none", "sample", "csv"}, "Which of the sample's lines to print")
             .by_default("none")
             .adjustable(),
         sweep::depth_key()},
    .plan = plan<2>,
    .create = create<2>,
    .enlarge = enlarge,
    .original_forms = {sample_form()},
    .plan3 = plan<3>,
    .create3 = create<3>,
});

}  // namespace
}  // namespace miniapp::jacobi
