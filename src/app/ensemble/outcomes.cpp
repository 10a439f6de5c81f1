#include "miniapp/detail/app/ensemble/outcomes.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

using Json = nlohmann::json;

constexpr const char* table_name = "member_outcomes";
/// More messages than these would bury each other, and the summary has them all.
constexpr std::size_t most_reported = 20;

Results::Value value_of(const Json& json) {
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  return json.get<std::vector<double>>();
}

/// Each outcome becomes its length in bytes and then its CBOR, which unlike JSON keeps NaN.
std::vector<Index> pack(const std::vector<Outcome>& outcomes) {
  std::vector<Index> words;
  for (const Outcome& outcome : outcomes) {
    Json values = Json::array();
    for (const auto& named : outcome.values) {
      std::visit(
          [&](const auto& value) {
            values.push_back(Json::array({named.first, value}));
          },
          named.second);
    }
    const std::vector<std::uint8_t> bytes = Json::to_cbor(Json::array(
        {outcome.member, outcome.error, outcome.warnings, values, outcome.checksum, outcome.time}));
    words.push_back(std::ssize(bytes));
    const std::size_t start = words.size();
    words.resize(start + ceil_divide<Index>(std::ssize(bytes), sizeof(Index)));
    std::memcpy(&words[start], bytes.data(), bytes.size());
  }
  return words;
}

std::vector<Outcome> unpack(const std::vector<Index>& words) {
  std::vector<Outcome> outcomes;
  for (std::size_t k = 0; k < words.size(); k += 1 + ceil_divide<Index>(words[k], sizeof(Index))) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&words[k + 1]);
    const Json row = Json::from_cbor(bytes, bytes + words[k]);
    Outcome outcome{row[0], row[1], row[2], {}, row[4], row[5]};
    for (const Json& named : row[3]) outcome.values.emplace_back(named[0], value_of(named[1]));
    outcomes.push_back(std::move(outcome));
  }
  return outcomes;
}

}  // namespace

Outcomes::Outcomes(const Roster& roster, Communicator comm)
    : roster_(roster), comm_(std::move(comm)) {}

void Outcomes::add(const std::vector<Outcome>& mine) {
  std::vector<Outcome> all = unpack(comm_.all_gather(pack(mine)));
  std::ranges::sort(all, {}, &Outcome::member);
  for (Outcome& outcome : all) {
    report(outcome);
    table_.push_back(std::move(outcome));
  }
}

void Outcomes::report(const Outcome& outcome) {
  const std::string label = roster_.label(outcome.member);
  if (!outcome.error.empty()) log::warn(fmt::format("{} has failed: {}", label, outcome.error));
  for (const std::string& warning : outcome.warnings) {
    if (reported_.size() > most_reported || !reported_.insert(warning).second) continue;
    log::warn(reported_.size() > most_reported ? "further warnings are in summary.json alone"
                                               : fmt::format("{}: {}", label, warning));
  }
}

void Outcomes::refuse_changed(const Outcome& outcome) const {
  if (!outcome.error.empty()) return;
  const Index member = outcome.member;
  if (roster_.checksum(member, roster_.parameters(member)) == outcome.checksum) return;
  throw InputError({}, fmt::format("{} has other keys or inputs than the one that has run in its "
                                   "place; a resumed ensemble cannot change them",
                                   roster_.label(member)));
}

void Outcomes::restore(const SavedState& saved) {
  if (saved.step() > roster_.size()) {
    throw InputError({}, fmt::format("the case has {} {}s, but {} have run already", roster_.size(),
                                     roster_.ensemble().noun, saved.step()));
  }
  table_ = unpack(saved.read_list<Index>(table_name));
  comm_.share_failure([&] {
    for (Index k = comm_.rank(); k < std::ssize(table_); k += comm_.size()) {
      refuse_changed(table_[k]);
    }
  });
}

std::vector<Variable> Outcomes::variables(const Axis& members) {
  const auto set = [&](const std::string& name, Index member, double value) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    columns_.try_emplace(name, members.size, missing).first->second[member] = value;
  };
  for (const Outcome& outcome : table_) {
    set("failed", outcome.member, outcome.error.empty() ? 0 : 1);
    for (const auto& [name, value] : outcome.values) {
      if (const auto* real = std::get_if<double>(&value)) set(name, outcome.member, *real);
      if (const auto* count = std::get_if<Index>(&value)) {
        set(name, outcome.member, static_cast<double>(*count));
      }
    }
  }
  packed_ = pack(table_);
  std::vector<Variable> variables{{table_name,
                                   "1",
                                   "What has become of the members so far",
                                   {Axis::counting("word", std::ssize(packed_))},
                                   Slab::replicated(packed_, comm_.is_root()),
                                   Variable::checkpoint}};
  for (auto& [name, column] : columns_) {
    variables.push_back({fmt::format("{}_{}", members.name, name),
                         "",
                         fmt::format("'{}' of each {}, as in the summary", name, members.name),
                         {members},
                         Slab::replicated(column, comm_.is_root()),
                         Variable::result});
  }
  return variables;
}

double Outcomes::time() const {
  return table_.empty() ? 0 : std::ranges::max(table_, {}, &Outcome::time).time;
}

Results Outcomes::results() const {
  const Ensemble& ensemble = roster_.ensemble();
  const std::string plural = ensemble.noun + "s";
  Results results;
  std::vector<Index> failed;
  for (const Outcome& outcome : table_) {
    Results::Record row{{"name", ensemble.members[outcome.member].name},
                        {"status", outcome.error.empty() ? "done" : "failed"}};
    if (!outcome.error.empty()) row.emplace_back("error", outcome.error);
    if (!outcome.warnings.empty()) row.emplace_back("warnings", join(outcome.warnings, "\n"));
    row.insert(row.end(), outcome.values.begin(), outcome.values.end());
    results.tables[plural].push_back(std::move(row));
    if (!outcome.error.empty()) failed.push_back(outcome.member);
  }
  results.values = {{"done", std::ssize(table_) - std::ssize(failed)},
                    {"failed", std::ssize(failed)}};
  if (failed.empty()) return results;
  results.failed_check = fmt::format(
      "{} of the {} {} failed, such as {}; the result leaves them out, and "
      "summary.json gives the causes",
      failed.size(), table_.size(), plural, roster_.label(failed.front()));
  return results;
}

}  // namespace miniapp::app
