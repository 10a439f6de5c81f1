#pragma once

#include <filesystem>
#include <memory>

#include "miniapp/detail/app/ensemble/roster.hpp"

namespace miniapp::app {

/// Plans an ensemble as one simulation whose steps are its members, so that it stops, resumes and
/// writes its result as any run does. The members' own files go into `folder`. Collective.
Plan3 plan_ensemble(const std::shared_ptr<const Roster>& roster, const Parameters& parameters,
                    const std::filesystem::path& folder, const Communicator& comm);

}  // namespace miniapp::app
