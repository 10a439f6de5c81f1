#include "miniapp/detail/solve/solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "miniapp/detail/solve/cg/diagonal.hpp"
#include "miniapp/detail/solve/cg/flexible_cg_of.hpp"
#include "miniapp/detail/solve/problem/boundary_layer.hpp"
#include "miniapp/detail/solve/problem/discretisation.hpp"
#include "miniapp/detail/solve/problem/equations.hpp"

namespace miniapp::solve {

template <int D>
class Solver<D>::Implementation {
public:
  Implementation(const DecompositionOf<D>& decomposition, const Problem<D>& problem)
      : mesh(decomposition) {
    for (int side = 0; side < 2 * D; ++side) {
      if (!mesh.periodic[side / 2]) layers.emplace_back(mesh, problem, side);
    }
  }
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  virtual ~Implementation() = default;

  virtual Result solve(const Field<double, D>& u, const Field<double, D>& f) = 0;
  [[nodiscard]] virtual double inflow(const BoundaryLayer<D>& layer,
                                      const Field<double, D>& u) const = 0;

  DecompositionOf<D> mesh;
  std::vector<BoundaryLayer<D>> layers;
  bool is_singular = false;
};

namespace {

template <int D, class Matrix>
class SolverWith : public Solver<D>::Implementation {
  using Base = typename Solver<D>::Implementation;
  using Base::is_singular, Base::layers, Base::mesh;

public:
  SolverWith(const DecompositionOf<D>& decomposition, const Problem<D>& problem, const Matrix& a,
             const Options& options)
      : Base(decomposition, problem),
        a_(a),
        options_(options),
        r_("residual", mesh, 1),
        exchange_(mesh, 1, halo::Corners::without),
        cg_(make_cg(problem)) {
    is_singular = annuls_constants(a_, mesh);
  }

  Result solve(const Field<double, D>& u, const Field<double, D>& f) override {
    Result result;
    Convergence& course = result.convergence;
    const double factor = update_residual(u, f, result);
    course.tests.push_back({0, factor * result.residual});
    const StoppingCriterion criterion{
        std::max(options_.tolerance * course.error(), factor * options_.absolute_tolerance),
        options_.max_iterations};
    if (!criterion.ends_after(0, course.error())) {
      const double mean = is_singular ? mean_of(u, a_, mesh) : 0;
      u_ = u;
      scale(u, factor, mesh);
      cg_->run(criterion, course);
      scale(u, 1 / factor, mesh);
      u_ = {};
      if (is_singular) add_constant(u, mean - mean_of(u, a_, mesh), a_, mesh);
      update_residual(u, f, result);
    }
    course.converged = criterion.is_met(course.error()) && std::isfinite(result.residual);
    for (Convergence::Test& test : course.tests) test.error /= factor;
    return result;
  }

  [[nodiscard]] double inflow(const BoundaryLayer<D>& layer,
                              const Field<double, D>& u) const override {
    return layer.total_inflow(a_, u);
  }

private:
  std::unique_ptr<Iteration> make_cg(const Problem<D>& problem) {
    PreconditionerPointer<float, D> preconditioner;
    if (options_.method == Method::multigrid) {
      preconditioner = make_multigrid(mesh, a_, geometry_of(problem));
    } else {
      const double unit = options_.method == Method::diagonal ? unit_of(a_, mesh) : 0;
      preconditioner = std::make_unique<DiagonalPreconditioner<D>>(mesh, unit);
    }
    return std::make_unique<flexible::Cg<float, D, Matrix, ErrorMeasure::residual>>(
        mesh, a_, u_, r_, std::move(preconditioner));
  }

  /// Sets r = factor · (f − A u), and returns the factor. That is 1, unless squares of the residual
  /// could leave the range of doubles.
  double update_residual(const Field<double, D>& u, const Field<double, D>& f, Result& result) {
    exchange_({u});
    march("solve: true residual", mesh.local(),
          InnerResidual<D, Matrix>{a_, Domain<D>(mesh), u, f, r_});
    for (const BoundaryLayer<D>& layer : layers) layer.add_inflow(a_, u, r_);
    if (is_singular) result.imbalance = mean_of(r_, a_, mesh);
    double squares = balance_residual(r_, result.imbalance, a_, mesh);
    count_bytes_per_cell(mesh, 40 + 16 * arrays_of<Matrix>);
    const double factor = squares > 1e-100 && squares < 1e100 ? 1 : normalising_factor(r_, mesh);
    if (factor != 1) {
      scale(r_, factor, mesh);
      squares = balance_residual(r_, 0, a_, mesh);
    }
    result.residual = std::sqrt(squares) / factor;
    return factor;
  }

  Matrix a_;
  Options options_;
  /// CG refers to this, which stands for the caller's field during a solve.
  Field<double, D> u_;
  Field<double, D> r_;
  halo::Exchange<double, D> exchange_;
  std::unique_ptr<Iteration> cg_;
};

}  // namespace

template <int D>
Solver<D>::Solver(const DecompositionOf<D>& mesh, const Problem<D>& problem,
                  const Options& options) {
  check(mesh, problem, options);
  if (problem.k.is_constant()) {
    implementation_ = std::make_unique<SolverWith<D, UniformWeights<double, D>>>(
        mesh, problem, uniform_matrix(mesh, problem), options);
  } else {
    implementation_ = std::make_unique<SolverWith<D, HarmonicWeights<double, D>>>(
        mesh, problem, harmonic_matrix(mesh, problem), options);
  }
}

template <int D>
Solver<D>::Solver(Solver&& other) noexcept = default;
template <int D>
Solver<D>& Solver<D>::operator=(Solver&& other) noexcept = default;
template <int D>
Solver<D>::~Solver() = default;

template <int D>
Result Solver<D>::solve(const Field<double, D>& u, const Field<double, D>& f) {
  require_field("u", u, implementation_->mesh, 1);
  require_field("f", f, implementation_->mesh, 0);
  if (u.origin() == f.origin()) throw std::invalid_argument("the solver's u and f are one field");
  return implementation_->solve(u, f);
}

template <int D>
void Solver<D>::set_boundary_data(int axis, int end, const Profile& data) {
  for (BoundaryLayer<D>& layer : implementation_->layers) {
    if (layer.side() / 2 == axis && layer.side() % 2 == end) return layer.set_data(data);
  }
  throw std::invalid_argument(
      fmt::format("the solver's mesh has no boundary at end {} of axis {}", end, axis));
}

template <int D>
std::array<std::array<double, 2>, D> Solver<D>::boundary_flows(const Field<double, D>& u) const {
  require_field("u", u, implementation_->mesh, 0);
  std::array<std::array<double, 2>, D> flows{};
  for (const BoundaryLayer<D>& layer : implementation_->layers) {
    flows[layer.side() / 2][layer.side() % 2] = implementation_->inflow(layer, u);
  }
  return flows;
}

template <int D>
bool Solver<D>::is_singular() const {
  return implementation_->is_singular;
}

template <int D>
double Solver<D>::bytes_per_cell(const ExtentOf<D>& cells, const std::array<double, D>& spacing,
                                 Method method) {
  constexpr double a_k_and_r = 3 * sizeof(double);
  return a_k_and_r + mixed_cg_bytes_per_cell +
         (method == Method::multigrid ? v_cycle_bytes_per_cell(cells, spacing, 2) : sizeof(float));
}

template class Solver<2>;
template class Solver<3>;

}  // namespace miniapp::solve
