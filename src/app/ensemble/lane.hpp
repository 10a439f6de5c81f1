#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "miniapp/detail/app/ensemble/outcomes.hpp"
#include "miniapp/detail/core/mesh/field_pool.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"

namespace miniapp::app {

/// Runs one member after another on this rank alone, in a context of its own. On a GPU, several
/// lanes with their own streams share the device. A member's errors and warnings are not printed or
/// thrown, but end in its outcome.
class Lane {
public:
  /// Receives a member that has ended well, with all its variables.
  using Harvest = std::function<void(std::vector<Variable>, const Results&)>;

  /// It is one of so many `lanes` on this rank.
  Lane(const Roster& roster, ParallelOptions options, int lanes);

  /// Sets a member up, with `more` keys than its own.
  void start(Index member, const Member::Keys& more = {});
  /// Makes some strides of steps, without waiting for the device. Returns whether any are left.
  bool advance(Index strides);
  /// Concludes and frees the member. Errors of `harvest` are the ensemble's, and are thrown.
  Outcome finish(const Harvest& harvest);

  /// That of the member's own file, for use during the harvest.
  [[nodiscard]] io::FileHeader header() const;
  /// What the member has come to so far.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  /// The status with which the member would have ended on its own.
  [[nodiscard]] ExitStatus status() const { return status_; }

private:
  void attempt(const std::function<void()>& work);

  const Roster& roster_;
  ParallelOptions options_;
  RunContext context_;
  FieldPool pool_;
  Outcome outcome_;
  ExitStatus status_ = ExitStatus::done;
  Index steps_ = 0;
  std::optional<Case> case_;
  std::unique_ptr<Simulation> simulation_;
};

/// Does work in a context that prints nothing, and whose reads are not those of the run. Returns
/// its warnings.
std::vector<std::string> in_silence(const std::function<void()>& work);

}  // namespace miniapp::app
