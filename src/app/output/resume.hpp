#pragma once

#include <memory>

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/io/hdf5/checkpoint.hpp"

namespace miniapp::app {

/// The newest whole checkpoint with --resume or after a requeue, else none. An InputError if there
/// is none to resume, if it is of another case, or if a new run would replace an unfinished one.
/// Collective.
std::unique_ptr<io::Checkpoint> find_starting_point(const Case& loaded, const Communicator& comm);

}  // namespace miniapp::app
