// Lesson 2: the same diffusion as a sweep, which adds temporal blocking and overlap.

#include <miniapp/sweep.hpp>

#include "diffusion.hpp"

namespace lessons {

/// u′ = u + r.x (u_west − 2u + u_east) + r.y (u_south − 2u + u_north)
struct Diffuse {
  using Real = double;
  enum Fields { u };
  static constexpr int sums = 0;
  static constexpr std::array roles{sweep::Role::evolving};
  static constexpr std::array stages{sweep::Stage().reads(u, sweep::cross).writes(u)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 4, .cpu_depth = 8};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(u, cell(u) + r.x * (cell.west(u) - 2 * cell(u) + cell.east(u)) +
                    r.y * (cell.south(u) - 2 * cell(u) + cell.north(u)));
  }

  DiffusionNumbers r;
};

class DiffusionBySweeps : public Diffusion {
public:
  using Sweep = sweep::Sweep<Diffuse>;

  static Schema keys() {
    Schema schema = diffusion_keys();
    schema.push_back(sweep::depth_key());
    return schema;
  }

  static Plan plan(const Parameters& parameters, const Communicator& /*comm*/) {
    return diffusion_plan(parameters, Sweep::halo(depth(parameters)),
                          Sweep::depth(depth(parameters)));
  }

  DiffusionBySweeps(const Parameters& parameters, const Decomposition& mesh)
      : Diffusion(parameters, mesh, Sweep::halo(depth(parameters))),
        kernel_{DiffusionNumbers(parameters)},
        sweep_("diffusion: step", mesh, depth(parameters)) {}

private:
  static int depth(const Parameters& parameters) { return parameters.integer("sweep.depth"); }

  void make_steps(DoubleBuffer<double>& u, Index count) override {
    sweep_.advance(kernel_, {u}, count);
  }

  Diffuse kernel_;
  Sweep sweep_;
};

const Registration sweep_registration({
    .name = "diffusion_sweep",
    .summary = "Lesson 2: diffusion as a sweep",
    .schema = DiffusionBySweeps::keys(),
    .plan = DiffusionBySweeps::plan,
    .create = std::make_unique<DiffusionBySweeps, const Parameters&, const Decomposition&>,
});

}  // namespace lessons
