#include "physics/jacobi/sample_flags.hpp"

#include <map>

#include "core/log.hpp"
#include "core/text.hpp"
#include "core/timers.hpp"

namespace miniapp::jacobi {
namespace {

Setting translate(const std::vector<std::string>& arguments, const Communicator& /*comm*/) {
  const std::map<std::string, std::string> key_of{{"-nx", "mesh.cells.0"},
                                                  {"-ny", "mesh.cells.1"},
                                                  {"-niter", "solver.max_iterations"},
                                                  {"-nccheck", "solver.check_every"}};
  Setting keys{.origin = {"jacobi"}};
  keys.set("mesh.cells", Setting::list({"7168", "7168"}, keys.origin));
  keys.set("report", "sample", keys.origin);
  for (std::size_t k = 1; k < arguments.size(); ++k) {
    const Origin flag{arguments[k]};
    if (flag.source == "-csv") {
      keys.set("report", "csv", flag);
      keys.set("output.quiet", "true", flag);
    } else if (!key_of.contains(flag.source)) {
      throw InputError(
          flag, fmt::format("unknown flag; the nearest valid flag is '{}'",
                            nearest(flag.source, {"-nx", "-ny", "-niter", "-nccheck", "-csv"})));
    } else if (++k == arguments.size()) {
      throw InputError(flag, "needs a value");
    } else {
      keys.set(key_of.at(flag.source), arguments[k], flag);
    }
  }
  return keys;
}

}  // namespace

OriginalForm sample_form() {
  return {"jacobi", "jacobi [-nx N] [-ny N] [-niter N] [-nccheck N] [-csv] [OPTIONS]", translate};
}

void print_sample_timing(const Parameters& parameters) {
  const Extent cells = parameters.extent("mesh.cells");
  const double seconds = read_timer("loop").seconds;
  if (parameters.text("report") == "csv") {
    log::print(fmt::format("single_gpu, {}, {}, {}, {}, {:f}", cells.x, cells.y,
                           parameters.integer("solver.max_iterations"),
                           parameters.integer("solver.check_every"), seconds));
  } else if (parameters.text("report") == "sample") {
    log::print(fmt::format("{}x{}: {:8.4f} s", cells.y, cells.x, seconds));
  }
}

}  // namespace miniapp::jacobi
