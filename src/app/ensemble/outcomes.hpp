#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "miniapp/detail/app/ensemble/roster.hpp"

namespace miniapp::app {

/// What has become of one member.
struct Outcome {
  Index member = 0;
  /// It is empty if the member has ended well.
  std::string error{};
  std::vector<std::string> warnings{};
  Results::Record values{};
  std::uint64_t checksum = 0;
  /// The simulated time at its end.
  double time = 0;
};

/// The table of the members that have run. Every rank holds all of it.
class Outcomes {
public:
  Outcomes(const Roster& roster, Communicator comm);

  /// Takes this rank's share of the next members, and reports their failures. Collective.
  void add(const std::vector<Outcome>& mine);
  /// Prints a failure, and the warnings that no member has given before.
  void report(const Outcome& outcome);
  /// Refuses a checkpoint whose finished members have changed since. Collective.
  void restore(const SavedState& saved);

  /// Returns each numeric result over the members, and the table itself for checkpoints.
  [[nodiscard]] std::vector<Variable> variables(const Axis& members);
  [[nodiscard]] Results results() const;
  /// The longest time that a member has simulated.
  [[nodiscard]] double time() const;

private:
  void refuse_changed(const Outcome& outcome) const;

  const Roster& roster_;
  Communicator comm_;
  std::vector<Outcome> table_;
  std::set<std::string> reported_;
  // Variables borrow these.
  std::map<std::string, std::vector<double>> columns_;
  std::vector<Index> packed_;
};

}  // namespace miniapp::app
