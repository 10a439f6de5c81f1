#pragma once

#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp::solve {

/// A simulation whose one step is a solve. It keeps nothing in a checkpoint: a resumed run solves
/// again.
class SteadyState : public Simulation {
public:
  Index advance(Index /*most*/) final {
    solve();
    is_solved_ = true;
    return 1;
  }
  [[nodiscard]] bool finished() const final { return is_solved_; }
  [[nodiscard]] double fraction_done() const final { return is_solved_ ? 1 : 0; }
  [[nodiscard]] double time() const final { return 0; }
  void restore(const SavedState& saved) final {
    if (saved.step() > 0) advance(1);
  }

private:
  virtual void solve() = 0;

  bool is_solved_ = false;
};

}  // namespace miniapp::solve
