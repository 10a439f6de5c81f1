// Times hypre's structured PCG with PFMG, at each of PFMG's main settings.
//
//     pcg-pfmg poisson SIDE
//     pcg-pfmg tealeaf DIMENSIONS SIDE TIME_STEP
//
// It prints a line of JSON for each setting. Only PCG's solves count towards "seconds": assembly,
// PFMG's set-up, each step's first residual and the update of u do not.

#include <HYPRE_struct_ls.h>
#include <_hypre_utilities.h>
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <string>

#include "problem.hpp"

namespace driver {
namespace {

void check(HYPRE_Int error) {
  if (error == 0) return;
  std::fprintf(stderr, "error: hypre returned the code %d\n", static_cast<int>(error));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/// Values in the memory where hypre computes, which is a GPU's if it was built for one.
class Staged {
public:
  explicit Staged(const std::vector<double>& values)
      : count_(values.size()),
        data_(static_cast<double*>(hypre_MAlloc(count_ * sizeof(double), HYPRE_MEMORY_DEVICE))) {
    hypre_Memcpy(data_, const_cast<double*>(values.data()), count_ * sizeof(double),
                 HYPRE_MEMORY_DEVICE, HYPRE_MEMORY_HOST);
  }
  Staged(const Staged&) = delete;
  Staged& operator=(const Staged&) = delete;
  ~Staged() { hypre_Free(data_, HYPRE_MEMORY_DEVICE); }

  [[nodiscard]] double* data() const { return data_; }
  [[nodiscard]] std::vector<double> on_host() const {
    std::vector<double> values(count_);
    hypre_Memcpy(values.data(), data_, count_ * sizeof(double), HYPRE_MEMORY_HOST,
                 HYPRE_MEMORY_DEVICE);
    return values;
  }

private:
  std::size_t count_;
  double* data_;
};

struct Setting {
  bool galerkin;
  bool red_black;
  bool skips;
};

/// A problem as hypre holds it. Each rank has a slab of the last axis.
class System {
public:
  System(const Problem& problem, int rank, int ranks) : problem_(problem) {
    const int last = problem.dimensions - 1;
    for (int d = 0; d < last; ++d) upper_[d] = problem.side - 1;
    lower_[last] = problem.side * rank / ranks;
    upper_[last] = problem.side * (rank + 1) / ranks - 1;
    HYPRE_StructGrid grid{};
    check(HYPRE_StructGridCreate(MPI_COMM_WORLD, problem.dimensions, &grid));
    check(HYPRE_StructGridSetExtents(grid, lower_.data(), upper_.data()));
    check(HYPRE_StructGridAssemble(grid));
    assemble_matrix(grid);
    for (HYPRE_StructVector* vector : {&x_, &b_}) {
      check(HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, vector));
      check(HYPRE_StructVectorInitialize(*vector));
    }
    visit(lower_, upper_, [&](const Cell& cell) {
      const State& state = problem.state(cell);
      density_.push_back(state.density);
      initial_.push_back(state.density * state.energy);
    });
  }

  /// Makes all steps. Each solves for the change in u, so that hypre's test is ‖r‖ < ε ‖r₀‖.
  void measure(const Setting& setting, bool prints) {
    HYPRE_StructSolver pfmg = make_pfmg(setting);
    HYPRE_StructSolver pcg = make_pcg(pfmg);
    std::vector<double> u = initial_;
    double setup_seconds = 0;
    double seconds = 0;
    int iterations = 0;
    for (int step = 0; step < problem_.steps(); ++step) {
      set(x_, u);
      if (problem_.is_poisson) {
        check(HYPRE_StructVectorSetConstantValues(b_, 1));
      } else {
        set(b_, u);
        check(HYPRE_StructMatrixMatvec(-1, matrix_, x_, 1, b_));
      }
      check(HYPRE_StructVectorSetConstantValues(x_, 0));
      if (step == 0)
        setup_seconds = timed([&] { return HYPRE_StructPCGSetup(pcg, matrix_, b_, x_); });
      seconds += timed([&] { return HYPRE_StructPCGSolve(pcg, matrix_, b_, x_); });
      HYPRE_Int made = 0;
      check(HYPRE_StructPCGGetNumIterations(pcg, &made));
      iterations += made;
      add_solution_to(u);
    }
    check(HYPRE_StructPCGDestroy(pcg));
    check(HYPRE_StructPFMGDestroy(pfmg));
    const double answer = integral(u);
    if (!prints) return;
    std::printf(
        R"({"setting": "%s, %s%s", "seconds": %g, "setup": %g, "iterations": %d, "answer": %.17g})"
        "\n",
        setting.galerkin ? "Galerkin" : "non-Galerkin",
        setting.red_black ? "red-black Gauss-Seidel" : "weighted Jacobi",
        setting.skips ? ", skipping" : "", seconds, setup_seconds, iterations, answer);
    std::fflush(stdout);
  }

private:
  template <class Action>
  static void visit(const Cell& lower, const Cell& upper, const Action& action) {
    for (int k = lower[2]; k <= upper[2]; ++k) {
      for (int j = lower[1]; j <= upper[1]; ++j) {
        for (int i = lower[0]; i <= upper[0]; ++i) action(Cell{i, j, k});
      }
    }
  }

  /// A copy to the host waits for the kernels that are in a GPU's stream.
  template <class Call>
  static double timed(const Call& call) {
    const Staged fence({0.0});
    const auto now = [&] {
      static_cast<void>(fence.on_host());
      MPI_Barrier(MPI_COMM_WORLD);
      return MPI_Wtime();
    };
    const double start = now();
    check(call());
    return now() - start;
  }

  /// The matrix is declared symmetric, so hypre stores and reads only half of it.
  void assemble_matrix(HYPRE_StructGrid grid) {
    const int size = 1 + problem_.dimensions;
    HYPRE_StructStencil stencil{};
    check(HYPRE_StructStencilCreate(problem_.dimensions, size, &stencil));
    std::array<HYPRE_Int, 4> entries{0, 1, 2, 3};
    for (int entry = 0; entry < size; ++entry) {
      Cell offset{};
      if (entry > 0) offset[entry - 1] = -1;
      check(HYPRE_StructStencilSetElement(stencil, entry, offset.data()));
    }
    check(HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &matrix_));
    check(HYPRE_StructMatrixSetSymmetric(matrix_, 1));
    check(HYPRE_StructMatrixInitialize(matrix_));
    for (int plane = lower_[2]; plane <= upper_[2]; ++plane) {
      Cell lower{lower_[0], lower_[1], plane};
      Cell upper{upper_[0], upper_[1], plane};
      std::vector<double> values;
      visit(lower, upper, [&](const Cell& cell) {
        const std::array<double, 7> row = problem_.row(cell);
        for (int entry = 0; entry < size; ++entry)
          values.push_back(row[entry > 0 ? 2 * entry - 1 : 0]);
      });
      check(HYPRE_StructMatrixSetBoxValues(matrix_, lower.data(), upper.data(), size,
                                           entries.data(), Staged(values).data()));
    }
    check(HYPRE_StructMatrixAssemble(matrix_));
  }

  /// One V-cycle from zero, with one relaxation before and one after.
  static HYPRE_StructSolver make_pfmg(const Setting& setting) {
    HYPRE_StructSolver pfmg{};
    check(HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg));
    check(HYPRE_StructPFMGSetMaxIter(pfmg, 1));
    check(HYPRE_StructPFMGSetTol(pfmg, 0));
    check(HYPRE_StructPFMGSetZeroGuess(pfmg));
    check(HYPRE_StructPFMGSetRAPType(pfmg, setting.galerkin ? 0 : 1));
    check(HYPRE_StructPFMGSetRelaxType(pfmg, setting.red_black ? 2 : 1));
    check(HYPRE_StructPFMGSetSkipRelax(pfmg, setting.skips ? 1 : 0));
    return pfmg;
  }

  [[nodiscard]] HYPRE_StructSolver make_pcg(HYPRE_StructSolver pfmg) const {
    HYPRE_StructSolver pcg{};
    check(HYPRE_StructPCGCreate(MPI_COMM_WORLD, &pcg));
    check(HYPRE_StructPCGSetMaxIter(pcg, 1000));
    check(HYPRE_StructPCGSetTol(pcg, problem_.tolerance));
    check(HYPRE_StructPCGSetTwoNorm(pcg, 1));
    check(HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg));
    return pcg;
  }

  void set(HYPRE_StructVector vector, const std::vector<double>& values) {
    check(HYPRE_StructVectorSetBoxValues(vector, lower_.data(), upper_.data(),
                                         Staged(values).data()));
    check(HYPRE_StructVectorAssemble(vector));
  }

  void add_solution_to(std::vector<double>& u) {
    const Staged staged(u);
    check(HYPRE_StructVectorGetBoxValues(x_, lower_.data(), upper_.data(), staged.data()));
    const std::vector<double> change = staged.on_host();
    for (std::size_t k = 0; k < u.size(); ++k) u[k] += change[k];
  }

  /// ∫ρu, which TeaLeaf calls the temperature.
  [[nodiscard]] double integral(const std::vector<double>& u) const {
    long double mine = 0;
    for (std::size_t k = 0; k < u.size(); ++k) mine += density_[k] * u[k];
    double sum = static_cast<double>(mine) * std::pow(problem_.spacing(), problem_.dimensions);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
  }

  Problem problem_;
  Cell lower_{};
  Cell upper_{};
  HYPRE_StructMatrix matrix_{};
  HYPRE_StructVector x_{};
  HYPRE_StructVector b_{};
  std::vector<double> density_;
  std::vector<double> initial_;
};

void measure_all_settings(const Problem& problem) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  System system(problem, rank, ranks);
  // hypre's red-black relaxation needs the five or seven points of the non-Galerkin operators.
  for (const bool skips : {true, false}) {
    for (const auto& [galerkin, red_black] :
         {std::pair{true, false}, {false, true}, {false, false}}) {
      system.measure({galerkin, red_black, skips}, rank == 0);
    }
  }
}

}  // namespace
}  // namespace driver

int main(int argc, char** argv) {
  using driver::Problem;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool is_poisson = words.size() == 2 && words[0] == "poisson";
  if (!is_poisson && (words.size() != 4 || words[0] != "tealeaf")) {
    std::fputs("usage: pcg-pfmg poisson SIDE | tealeaf DIMENSIONS SIDE TIME_STEP\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  HYPRE_Init();
  driver::measure_all_settings(
      is_poisson ? Problem::poisson(std::stoi(words[1]))
                 : Problem::tealeaf(std::stoi(words[1]), std::stoi(words[2]), std::stod(words[3])));
  HYPRE_Finalize();
  MPI_Finalize();
}
