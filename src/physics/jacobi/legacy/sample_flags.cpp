#include "jacobi/legacy/sample_flags.hpp"

#include <fmt/ranges.h>

#include <array>

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

namespace miniapp::jacobi {
namespace {

Setting translate(const std::vector<std::string>& arguments, const Communicator& /*comm*/) {
  constexpr std::array flags{Flag{"-nx", "mesh.cells.0"}, Flag{"-ny", "mesh.cells.1"},
                             Flag{"-niter", "solver.max_iterations"},
                             Flag{"-nccheck", "solver.check_every"},
                             Flag{"-csv", "output.quiet", Flag::toggle}};
  Setting keys{.origin = {"jacobi"}};
  keys.set("mesh.cells", Setting::list({"7168", "7168"}, keys.origin));
  apply_flags(flags, arguments, keys);
  keys.set("report", keys.find("output.quiet") != nullptr ? "csv" : "sample", keys.origin);
  return keys;
}

}  // namespace

OriginalForm sample_form() {
  return {"jacobi", "jacobi [-nx N] [-ny N] [-niter N] [-nccheck N] [-csv] [OPTIONS]", translate};
}

void print_sample_timing(const Parameters& parameters) {
  const std::vector<Index> cells = parameters.integers("mesh.cells");
  const double seconds = read_timer("loop").seconds;
  if (parameters.text("report") == "csv") {
    log::print(fmt::format("single_gpu, {}, {}, {}, {:f}", fmt::join(cells, ", "),
                           parameters.integer("solver.max_iterations"),
                           parameters.integer("solver.check_every"), seconds));
  } else if (parameters.text("report") == "sample") {
    log::print(fmt::format("{}: {:8.4f} s", fmt::join(cells.rbegin(), cells.rend(), "x"), seconds));
  }
}

}  // namespace miniapp::jacobi
