#include "miniapp/detail/app/program/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

bool can_show_bar() {
  if (isatty(STDOUT_FILENO) == 0) return false;
  if (std::getenv("OMPI_COMM_WORLD_RANK") == nullptr) return true;
  // Open MPI 5's launcher holds text back until its line ends, which a bar never does.
  if (std::getenv("PRTE_LAUNCHED") != nullptr) return false;
  // Open MPI gives every rank a terminal, even in a batch job: ask where mpirun itself writes.
  std::error_code ignored;
  const std::string target =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/1", getppid()), ignored);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

}  // namespace

Progress::Progress(double fraction_at_start)
    : fraction_at_start_(fraction_at_start),
      on_terminal_(can_show_bar()),
      next_update_(on_terminal_ ? 0.3 : 2) {}

Progress::~Progress() { log::status(""); }

void Progress::update(Index step, double fraction_done) {
  const double elapsed = watch_.seconds();
  const double fraction = std::clamp(fraction_done, 0.0, 1.0);
  if (elapsed < next_update_ || fraction <= fraction_at_start_) return;
  const double left = elapsed * (1 - fraction) / (fraction - fraction_at_start_);
  const std::string text =
      fmt::format("{:3.0f} %, step {}, {} left", 100 * fraction, step, format_duration(left));
  if (on_terminal_) {
    constexpr int width = 30;
    log::status(
        fmt::format("[{:{}}] {}", std::string(std::lround(fraction * width), '#'), width, text));
    next_update_ = elapsed + 0.1;
  } else {
    log::info("progress: " + text);
    // Lines grow ever rarer, so that a day's run does not flood its log.
    next_update_ = elapsed + std::min(elapsed, 300.0);
  }
}

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace miniapp::app
