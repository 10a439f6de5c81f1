#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/plugin/ensemble.hpp"

namespace miniapp::app {

/// Makes the cases of an ensemble's members. Nothing here communicates.
class Roster {
public:
  /// Paths that were written in `case_file` are relative to it.
  Roster(const Plugin& plugin, const Parameters& parameters, std::filesystem::path case_file,
         std::shared_ptr<const Ensemble> ensemble);

  [[nodiscard]] const Ensemble& ensemble() const { return *ensemble_; }
  [[nodiscard]] Index size() const { return std::ssize(ensemble_->members); }
  /// Returns a text such as "scenario 'chile'".
  [[nodiscard]] std::string label(Index member) const;

  [[nodiscard]] Parameters parameters(Index member, const Member::Keys& more = {}) const;
  [[nodiscard]] Case plan(const Parameters& parameters) const;
  /// Covers what the checkpoint's own fingerprint does not: the member's keys and the files that
  /// they name, and the keys that a single run may change when it resumes.
  [[nodiscard]] std::uint64_t checksum(Index member, const Parameters& parameters) const;

  /// Calls `attempt` for one member after another, until it throws no Error. If there is no such
  /// member, or two fail alike, the fault lies in the case as a whole, and is thrown.
  void try_until_one_works(const std::function<void(Index member)>& attempt) const;

private:
  [[nodiscard]] std::uint64_t checksum_of_file(const std::string& path) const;

  const Plugin& plugin_;
  Schema schema_;
  Setting common_keys_;
  std::filesystem::path case_file_;
  std::shared_ptr<const Ensemble> ensemble_;
  /// The rows of a table all name one file, which is then read once.
  mutable std::pair<std::string, std::uint64_t> last_file_;
};

}  // namespace miniapp::app
