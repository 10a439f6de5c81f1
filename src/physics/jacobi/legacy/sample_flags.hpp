#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::jacobi {

/// The command line of NVIDIA's multi-GPU Jacobi sample.
OriginalForm sample_form();

/// What that sample prints at the end, if the key `report` asks for it.
void print_sample_timing(const Parameters& parameters);

}  // namespace miniapp::jacobi
