#pragma once

#include <string>

#include "app/case.hpp"
#include "core/communicator.hpp"

namespace miniapp::app {

/// The case as YAML, with a checksum in place of each input file's name: a resumed run may find
/// its files elsewhere, but not changed. Collective.
std::string fingerprint_of(const Case& loaded, const Communicator& comm);

/// An InputError that names the first key in which the case differs from a checkpoint's
/// fingerprint, unless the key is adjustable. Collective.
void refuse_changed_case(const Case& loaded, const std::string& saved_fingerprint,
                         const std::string& checkpoint_path, const Communicator& comm);

}  // namespace miniapp::app
