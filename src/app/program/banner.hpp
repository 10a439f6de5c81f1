#pragma once

// What the program says before and after a run.

#include "miniapp/detail/app/run/layout.hpp"
#include "miniapp/detail/app/run/parallel.hpp"
#include "miniapp/detail/io/summary.hpp"

namespace miniapp::app {

void print_dry_run(const Case& loaded, const Layout& layout);

void print_banner(const Case& loaded, const Layout& layout, const Devices& devices,
                  const halo::Connection& connection);

/// `folder` is empty if the run has none.
void print_closing_lines(const io::Summary& summary, const std::filesystem::path& folder);

}  // namespace miniapp::app
