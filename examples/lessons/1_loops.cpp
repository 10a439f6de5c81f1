// Lesson 1: diffusion with a halo exchange and a plain loop.

#include "diffusion.hpp"

namespace lessons {

/// u′ = u + r.x (u_west − 2u + u_east) + r.y (u_south − 2u + u_north)
void diffuse(const Field<double>& u, const Field<double>& next, DiffusionNumbers r,
             const Box& cells) {
  for_each_cell(
      "diffusion: step", cells, KOKKOS_LAMBDA(int i, int j) {
        next(i, j) = u(i, j) + r.x * (u(i - 1, j) - 2 * u(i, j) + u(i + 1, j)) +
                     r.y * (u(i, j - 1) - 2 * u(i, j) + u(i, j + 1));
      });
}

class DiffusionByLoops : public Diffusion {
public:
  static constexpr int halo_width = 1;

  DiffusionByLoops(const Parameters& parameters, const Decomposition& mesh)
      : Diffusion(parameters, mesh, halo_width),
        numbers_(parameters),
        cells_(mesh.local()),
        exchange_(mesh, halo_width, halo::Corners::without) {}

private:
  void make_steps(DoubleBuffer<double>& u, Index count) override {
    for (Index step = 0; step < count; ++step) {
      exchange_({u.current});
      diffuse(u.current, u.spare, numbers_, cells_);
      u.swap();
    }
  }

  DiffusionNumbers numbers_;
  Box cells_;
  halo::Exchange<double> exchange_;
};

const Registration loops_registration({
    .name = "diffusion",
    .summary = "Lesson 1: diffusion with plain loops",
    .schema = diffusion_keys(),
    .plan =
        [](const Parameters& parameters, const Communicator& /*comm*/) {
          return diffusion_plan(parameters, DiffusionByLoops::halo_width);
        },
    .create = std::make_unique<DiffusionByLoops, const Parameters&, const Decomposition&>,
});

}  // namespace lessons
