#pragma once

// JURASSIC's output files.

#include <list>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/report.hpp"

namespace miniapp::radiance {

/// Refuses, before the run and not after it, a file that cannot be written.
void require_writable_files(const Parameters& parameters, const std::vector<std::string>& gases);
/// Tries the files, and keeps other jobs away from them. Collective; the root gets the claims.
std::list<io::Claim> claim_result_files(const Parameters& parameters,
                                        const std::vector<std::string>& gases,
                                        const Communicator& comm);
/// Refuses a result file that would replace an input that this rank has read.
void require_inputs_kept(const Parameters& parameters, const std::vector<std::string>& gases);

/// Writes the files that the case asks for. It is collective.
void write_result_files(const Parameters& parameters, Report& report, const Scene& scene,
                        const Jobs& jobs, const Communicator& comm);

/// Starts a file as JURASSIC does, with a line `# $n = meaning` for each column.
void print_header(io::RootFile& file, const std::vector<std::string>& columns);
/// The meanings of the columns of an obs.tab or a rad.tab.
std::vector<std::string> ray_columns(const Scene& scene, bool has_temperatures);

}  // namespace miniapp::radiance
