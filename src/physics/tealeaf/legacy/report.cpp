#include "tealeaf/legacy/report.hpp"

#include <cerrno>
#include <cstring>

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {
namespace {

/// Formats a number as Fortran's E descriptor does: 0.1234567E+01.
std::string fortran(double value, int width, int digits) {
  std::string text = fmt::format("{:.{}E}", std::abs(value), digits - 1);
  if (const std::size_t mark = text.find('E'); mark != std::string::npos) {
    const int exponent = value == 0 ? 0 : std::stoi(text.substr(mark + 1)) + 1;
    text = fmt::format("{}0.{}{}E{:+03}", value < 0 ? "-" : "", text[0], text.substr(2, digits - 1),
                       exponent);
  }
  return fmt::format("{:>{}}", text, width);
}

std::string timing(const char* label, double seconds) {
  return fmt::format(" {}    {:.16E}\n", label, seconds);
}

std::string verdict_on(const Check& check, Index problem) {
  return fmt::format(
      "Test problem{:4} is within{}% of the expected solution\n This test is considered {}",
      problem, fortran(check.percent_off(), 16, 7), check.passes() ? "PASSED" : "NOT PASSED");
}

std::string profile(double solves, double total) {
  const auto row = [&](const char* name, double seconds) {
    return fmt::format("{:22}:{:16.4f}{:16.4f}\n", name, seconds, 100 * seconds / total);
  };
  return "\nProfiler Output                 Time            Percentage\n" +
         row("MPI Halo Exchange", read_timer("loop/halo").seconds) +
         row("Tea Solve", solves - read_timer("loop/halo").seconds) + row("Total", solves) +
         row("The Rest", total - solves);
}

}  // namespace

Report::Report(const Settings& settings, Communicator comm)
    : settings_(settings), comm_(std::move(comm)) {
  if (!settings.report.is_wanted) return;
  open_file(std::ios::app);
  close_file();
  comm_.on_root([&] {
    if (io::is_stream(settings.report.file)) return;
    claim_.emplace(io::Claim::on_name(io::behind_links(settings.report.file),
                                      "another with -o or report.file"));
  });
}

bool Report::wants_summary(Index step) const {
  return is_open_ && settings_.report.summary_every > 0 &&
         step % settings_.report.summary_every == 0;
}

void Report::open(Index steps_made, const FieldSummary& sums) {
  is_open_ = true;
  open_file(steps_made > 0 ? std::ios::app : std::ios::out);
  announce(fmt::format(" miniapp: TeaLeaf\n   Task Count {:6}\n", comm_.size()));
  write(fmt::format("   Solver {}, preconditioner {}\n", name_of(settings_.solver.method),
                    name_of(settings_.solver.preconditioning)));
  if (steps_made > 0) {
    write(fmt::format("\n Resuming after step {}\n", steps_made));
  } else {
    add_summary(0, sums);
    write(" Starting the calculation\n");
  }
  run_clock_ = {};
}

void Report::begin_step(Index step, double time) {
  if (!is_open_) return;
  announce(
      fmt::format(" Step {:7} time {:11.7f} timestep  {:9.2E}\n", step, time, settings_.time_step));
  allreduces_before_step_ = traffic().allreduces;
  step_clock_ = {};
}

void Report::end_step(const Solve& solve, double true_residual, Index predicted_passes) {
  if (!is_open_) return;
  const double seconds = step_clock_.seconds();
  solve_seconds_ += seconds;
  if (++steps_ == 1) first_step_seconds_ = seconds;
  if (steps_ == 2) first_step_overhead_ = first_step_seconds_ - seconds;
  std::string lines = describe(solve, true_residual, predicted_passes);
  lines += fmt::format("All-reduces {:12}\n", traffic().allreduces - allreduces_before_step_);
  if (settings_.report.has_profile) {
    lines +=
        fmt::format("      Solve Time{:16.10f}    Its{:7}     Time Per It{:16.10f}\n", seconds,
                    solve.passes, seconds / static_cast<double>(std::max<Index>(solve.passes, 1)));
  }
  const double cells = settings_.grid.count();
  const double wall_clock = run_clock_.seconds();
  announce(lines + timing("Wall clock", wall_clock) +
           timing("Average time per cell", wall_clock / (cells * static_cast<double>(steps_))) +
           timing("Step time per cell   ", seconds / cells));
}

std::string Report::describe(const Solve& solve, double true_residual,
                             Index predicted_passes) const {
  std::string lines;
  if (settings_.report.lists_residuals) {
    for (const Solve::Test& test : solve.tests) {
      if (test.pass > 0) lines += fmt::format("Residual {}\n", fortran(test.error, 24, 17));
    }
  }
  if (solve.switchover) {
    const auto [pass, error] = solve.switchover->test;
    const auto [least, greatest] = solve.switchover->spectrum;
    lines += fmt::format("Switching after {:3} CG its, error{}\n", pass + 1,
                         fortran(error * error, 16, 7));
    lines += fmt::format("Eigen min{} Eigen max{} Condition number {:13.6f} Error{}\n",
                         fortran(least, 14, 6), fortran(greatest, 14, 6), greatest / least,
                         fortran(error, 14, 6));
    if (settings_.grid.dimensions == 3 && settings_.solver.method == Method::chebyshev) {
      lines += fmt::format("    est itc\n{:11}\n", predicted_passes);
    }
  }
  lines += fmt::format("Conduction error {}\n", fortran(solve.relative(solve.error()), 14, 7));
  if (settings_.solver.recomputes_residual) {
    lines +=
        fmt::format("EXACT error calculated as{}\n", fortran(solve.relative(true_residual), 14, 7));
  }
  lines += fmt::format("Iteration count {:8}\n", solve.iterations());
  if (settings_.solver.method == Method::ppcg) {
    lines += fmt::format("PPCG Iteration count {:7} (Total {:8})\n", solve.inner_steps,
                         solve.inner_steps + solve.iterations());
  }
  return lines;
}

void Report::warn(const std::string& message) {
  log::warn(message);
  if (is_open_) write(fmt::format(" Warning: {}\n", message));
}

void Report::add_summary(Index step, const FieldSummary& sums) {
  std::string titles(13, ' ');
  for (const char* title : {"Volume", "Mass", "Density", "Energy", "U"}) {
    titles += fmt::format("{:>26}", title);
  }
  std::string values = fmt::format(" step:{:7}", step);
  for (const double value :
       {sums.volume, sums.mass, sums.mass / sums.volume, sums.internal_energy, sums.temperature}) {
    values += fortran(value, 26, 17);
  }
  write(fmt::format("\n{}\n{}\n\n", titles, values));
}

void Report::close(Index step, const FieldSummary& sums, const std::optional<Check>& check) {
  if (!is_open_) {
    if (check) log::info(verdict_on(*check, settings_.test_problem));
    return;
  }
  add_summary(step, sums);
  if (check) {
    log::print(verdict_on(*check, settings_.test_problem));
    write(verdict_on(*check, settings_.test_problem) + "\n\n");
  }
  write(" Calculation complete\n");
  const double wall_clock = run_clock_.seconds();
  announce(timing("First step overhead", first_step_overhead_) + timing("Wall clock", wall_clock));
  if (settings_.report.has_profile) write(profile(solve_seconds_, wall_clock));
  close_file();
}

void Report::open_file(std::ios::openmode mode) {
  comm_.on_root([&] {
    file_.open(settings_.report.file, mode);
    require_success();
  });
}

/// A network file system may report a full disk no sooner than this.
void Report::close_file() {
  comm_.on_root([&] {
    file_.close();
    require_success();
    if (claim_) claim_->require_held();
  });
}

void Report::require_success() const {
  if (file_) return;
  throw RunError(fmt::format("cannot write {}: {}", settings_.report.file, std::strerror(errno)));
}

void Report::write(const std::string& lines) {
  comm_.on_root([&] {
    file_ << lines << std::flush;
    require_success();
  });
}

void Report::announce(const std::string& lines) {
  write(lines);
  if (!settings_.report.is_quiet) log::print_error(lines.substr(0, lines.size() - 1));
}

}  // namespace miniapp::tealeaf
