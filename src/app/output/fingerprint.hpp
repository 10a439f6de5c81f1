#pragma once

// A checkpoint's fingerprint is its case as YAML, with checksums in place of the paths of inputs:
// a resumed run may find its files elsewhere, but not changed.

#include <functional>
#include <string>

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::app {

/// The fingerprint's entry for the files that no key leads to. The first fingerprints lack it, and
/// have `io::checksum_of_file` for each file that a key names.
inline constexpr const char* other_inputs = "other_inputs";

/// The tree, with `replace(path)` for each path that a resumed run must keep.
Setting with_paths_replaced(const Schema& schema, Setting tree,
                            const std::function<std::string(const std::string&)>& replace);

/// An InputError that names the first key in which two fingerprints differ, unless the key is
/// adjustable.
void refuse_changed_keys(const Case& loaded, const Setting& now, const Setting& saved,
                         const std::string& checkpoint_name);

/// The same, as far as it can be told before the set-up has read the files. Collective.
void refuse_changed_case(const Case& loaded, const std::string& saved_fingerprint,
                         const std::string& checkpoint_path, const Communicator& comm);

}  // namespace miniapp::app
