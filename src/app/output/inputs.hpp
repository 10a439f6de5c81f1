#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "miniapp/detail/app/output/held_file.hpp"
#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::app {

/// The files that a run's set-up has read, known by their content and not by their place.
class Inputs {
public:
  Inputs(const Case& loaded, Communicator comm);

  /// Runs the set-up, and takes note of what any rank reads in it. Collective.
  void watch(const std::function<void()>& set_up);

  /// The case as YAML, with a checksum in place of each input's path. Collective.
  std::string fingerprint();
  /// An InputError if the files are not those of a checkpoint's fingerprint. Collective.
  void refuse_changes(const std::string& saved_fingerprint);

private:
  void collect_reads(std::size_t earlier_reads);
  void settle_held_files();
  [[nodiscard]] std::map<std::string, std::uint64_t> not_named_by_keys() const;
  Setting described_case(const std::string& saved_fingerprint);
  std::string describe_held(const std::string& path, const std::string& saved_fingerprint);

  const Case& case_;
  Communicator comm_;
  std::vector<std::string> paths_;  ///< As the keys give them.
  /// Checksums by path. Only the root has these and the held files.
  std::map<std::string, std::uint64_t> read_;
  /// Files that keys name, and that are mapped, or read by a plug-in's own means.
  std::map<std::string, HeldFile> held_;
};

}  // namespace miniapp::app
