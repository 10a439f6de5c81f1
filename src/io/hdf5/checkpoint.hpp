#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/plugin.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"

namespace miniapp::io {

/// Writes the variables with a checksum, and returns when they are on the disk. `fingerprint` is
/// what a resumed run must agree with. Collective.
void write_checkpoint(const Communicator& comm, const std::filesystem::path& path,
                      const std::vector<Variable>& variables, FileHeader header,
                      const std::string& fingerprint);

/// A checkpoint that has passed its checksum.
class Checkpoint : public SavedState {
public:
  [[nodiscard]] virtual const std::string& fingerprint() const = 0;
};

/// Collective. On all ranks, a damaged file is an error with the status `run_failed`, and one in a
/// later format with `bad_input`.
std::unique_ptr<Checkpoint> open_checkpoint(const Communicator& comm,
                                            const std::filesystem::path& path);

}  // namespace miniapp::io
