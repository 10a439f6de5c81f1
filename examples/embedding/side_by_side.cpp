// Steps two Jacobi cases in turn on the same ranks, and watches a point of each solution.

#include <mpi.h>

#include <array>
#include <cstdio>
#include <miniapp/run.hpp>
#include <variant>

namespace {

void run_side_by_side(const char* first_case, const char* second_case) {
  const bool is_root = miniapp::Communicator(MPI_COMM_WORLD).is_root();
  std::array runs{
      miniapp::Run(MPI_COMM_WORLD, {first_case, "--output", "out/first"}),
      miniapp::Run(MPI_COMM_WORLD, {second_case, "--output", "out/second"}, {.own_stream = true})};

  while (!runs[0].finished() || !runs[1].finished()) {
    for (miniapp::Run& run : runs) {
      if (run.advance(100) == 0) continue;
      const miniapp::GatheredVariable u = run.gather("solution");
      if (!is_root) continue;
      std::printf("%s: step %4lld, u = %.6f\n", run.folder().c_str(),
                  static_cast<long long>(run.step()), u(u.shape.x / 8, u.shape.y / 4));
    }
  }

  for (miniapp::Run& run : runs) {
    for (const auto& [name, value] : run.finish().values) {
      if (!is_root || name != "norm") continue;
      std::printf("%s: norm %.17g\n", run.folder().c_str(), std::get<double>(value));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: side-by-side FIRST.yaml SECOND.yaml\n", stderr);
    return 2;
  }
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  try {
    run_side_by_side(argv[1], argv[2]);
  } catch (const std::exception& error) {
    // Other ranks may be waiting for this one.
    std::fprintf(stderr, "error: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(miniapp::status_of(error)));
  }
  MPI_Finalize();
}
