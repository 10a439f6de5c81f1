// The loops that lessons 1 and 2 share. nvcc takes no KOKKOS_LAMBDA in a constructor or a private
// member, and one in a header that two files include can crash, so they stand here.

#include "diffusion.hpp"

namespace lessons {

void assign(const Field<double>& u, const Mode& mode, const Decomposition& mesh) {
  for_each_cell(
      "diffusion: start", mesh.local(), KOKKOS_LAMBDA(int i, int j) { u(i, j) = mode(i, j); });
}

double distance(const Field<double>& u, const Mode& mode, const Decomposition& mesh) {
  return max_or_nan_over_cells(
      "diffusion: error", mesh,
      KOKKOS_LAMBDA(int i, int j) { return math::fabs(u(i, j) - mode(i, j)); });
}

}  // namespace lessons
