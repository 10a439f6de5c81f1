#include "tealeaf/legacy/deck_keywords.hpp"

#include <array>

namespace miniapp::tealeaf {
namespace {

/// UoB-HPC spells those that start with "tl_" without it, and its presteps and epslim without
/// "tl_ch_cg_".
constexpr auto keywords = std::to_array<Keyword>({
    {"x_cells", Takes::integer, "mesh.cells.0"},
    {"y_cells", Takes::integer, "mesh.cells.1"},
    {"z_cells", Takes::integer, "mesh.cells.2"},
    {"xmin", Takes::real, "mesh.x.0"},
    {"xmax", Takes::real, "mesh.x.1"},
    {"ymin", Takes::real, "mesh.y.0"},
    {"ymax", Takes::real, "mesh.y.1"},
    {"zmin", Takes::real, "mesh.z.0"},
    {"zmax", Takes::real, "mesh.z.1"},
    {"initial_timestep", Takes::real, "time.step"},
    {"end_time", Takes::real, "time.end"},
    {"end_step", Takes::integer, "time.max_steps"},
    {"tl_use_jacobi", Takes::nothing, "solver.method", "jacobi"},
    {"tl_use_cg", Takes::nothing, "solver.method", "cg"},
    {"tl_use_chebyshev", Takes::nothing, "solver.method", "chebyshev"},
    {"tl_use_ppcg", Takes::nothing, "solver.method", "ppcg"},
    {"tl_max_iters", Takes::integer, "solver.max_iterations"},
    {"tl_eps", Takes::real, "solver.tolerance"},
    {"tl_coefficient_density", Takes::nothing, "coefficient", "density"},
    {"tl_coefficient_inverse_density", Takes::nothing, "coefficient", "inverse_density"},
    {"tl_preconditioner_type", Takes::word, "solver.preconditioner"},
    {"tl_ch_cg_presteps", Takes::integer, "solver.presteps"},
    {"tl_ch_cg_epslim", Takes::real, "solver.switch_below"},
    {"tl_ppcg_inner_steps", Takes::integer, "solver.inner_steps"},
    {"halo_depth", Takes::integer, "sweep.depth"},
    {"reflective_boundary", Takes::nothing, "solver.mirror_walls"},
    {"tl_check_result", Takes::nothing, "solver.recompute_residual"},
    {"summary_frequency", Takes::integer, "report.summary_every"},
    {"visit_frequency", Takes::integer, "output.every"},
    {"test_problem", Takes::integer, "check.problem"},
    {"profiler_on", Takes::nothing, "report.profile"},
    {"verbose_on", Takes::nothing, "report.residuals"},
    {.name = "tl_ch_cg_errswitch",
     .takes = Takes::nothing,
     .warning = "has no effect, as in TeaLeaf_ref"},
    {.name = "preconditioner_on",
     .takes = Takes::nothing,
     .warning = "has no effect; tl_preconditioner_type chooses one"},
    {"use_fortran_kernels", Takes::nothing},
    {"use_cuda_kernels", Takes::nothing},
    {"use_c_kernels", Takes::nothing},
    {"cuda_device", Takes::integer},
    {"tiles_per_task", Takes::integer},
    {"tiles_per_problem", Takes::integer},
    {"sub_tiles_per_tile", Takes::integer},
    {"num_chunks_per_rank", Takes::integer},
});

}  // namespace

const Keyword* find_keyword(const std::string& word) {
  for (const char* prefix : {"", "tl_", "tl_ch_cg_"}) {
    const std::string name = prefix + word;
    for (const Keyword& keyword : keywords) {
      if (keyword.name == name) return &keyword;
    }
  }
  return nullptr;
}

std::vector<std::string> keyword_names() {
  std::vector<std::string> names{"state"};
  for (const Keyword& keyword : keywords) names.emplace_back(keyword.name);
  return names;
}

}  // namespace miniapp::tealeaf
