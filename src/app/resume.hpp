#pragma once

#include <memory>
#include <string>

#include "app/case.hpp"
#include "io/checkpoint.hpp"

namespace miniapp::app {

/// The case as YAML, with a checksum in place of each input file's name: a resumed run may find
/// its files elsewhere, but not changed. Collective.
std::string fingerprint_of(const Case& loaded, const Communicator& comm);

/// The newest whole checkpoint with --resume, else none. An InputError if there is none to resume,
/// if it is of another case, or if a new run would replace an unfinished one. Collective.
std::unique_ptr<io::Checkpoint> find_starting_point(const Case& loaded, const Communicator& comm);

}  // namespace miniapp::app
