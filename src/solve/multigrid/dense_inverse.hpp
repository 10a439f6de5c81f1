#pragma once

#include <vector>

namespace miniapp::solve {

/// A small matrix, (A x)_P = m_P x_P + Σ_Q k_PQ (x_P − x_Q), with k as a full table.
struct Network {
  std::vector<double> masses;
  std::vector<std::vector<double>> weights;
};

/// Returns A⁻¹, which is symmetric. Where a connected part has no mass, A is singular, and the last
/// of that part's unknowns is held at zero.
std::vector<std::vector<double>> dense_inverse(Network network);

}  // namespace miniapp::solve
