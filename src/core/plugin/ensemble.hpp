#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp {

/// One run of an ensemble. It is the ensemble's case with some keys replaced, on a single rank.
struct Member {
  using Keys = std::vector<std::pair<std::string, Setting>>;

  std::string name;
  Keys keys;
  /// Whatever else the member brings to the ensemble's result, such as a weight. A resumed run
  /// refuses a change to it.
  std::string note{};
  /// If set, the member fails with this message, as a malformed row of a table must.
  std::string error{};
};

/// Gathers an ensemble's result from its members. Each rank has one, which sees that rank's
/// members.
class Collector {
public:
  Collector() = default;
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  virtual ~Collector() = default;

  /// Shows every rank the same run, made with `Ensemble::preview`, before any other call.
  virtual void prepare(const std::vector<Variable>& variables, const Results& results) = 0;
  /// Takes in a member that has ended well. It must not communicate. The order of the members
  /// depends on the ranks, so the result must not depend on it.
  virtual void add(Index member, const std::vector<Variable>& variables,
                   const Results& results) = 0;
  /// Joins the ranks' shares, for the result and for checkpoints. Collective.
  virtual std::vector<Variable> variables(const Axis& members) = 0;
  /// Takes up a stopped ensemble, in which the first `saved.step()` members have run. Collective.
  virtual void restore(const SavedState& saved) = 0;
};

/// A list of runs, which the framework shares out over the ranks.
struct Ensemble {
  /// What messages and results call a member, such as "scenario".
  std::string noun = "member";
  /// The section of the case that describes the ensemble. The members' cases lack it.
  std::string section;
  std::vector<Member> members;
  /// If set, it plans the members in place of the plug-in, so that they can share their inputs.
  std::function<Plan3(const Parameters&, const Communicator&)> plan{};
  /// Tells whether a variable of a member's result goes into that member's own file.
  std::function<bool(const Variable&)> keeps = [](const Variable& /*variable*/) { return true; };
  std::function<std::unique_ptr<Collector>(const Communicator&)> collector{};
  /// The keys that make a member end at once, for `Collector::prepare`.
  Member::Keys preview{};
  /// The host memory that the collector takes for each cell of a member.
  double collector_bytes_per_cell = 0;
};

}  // namespace miniapp
