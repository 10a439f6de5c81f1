#include "miniapp/detail/core/case/files_read.hpp"

#include <mutex>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp {

void note_file_read(FileRead file) {
  RunContext& run = this_run();
  const std::scoped_lock lock(run.files_read_mutex);
  run.files_read.push_back(std::move(file));
}

std::vector<FileRead> files_read() {
  RunContext& run = this_run();
  const std::scoped_lock lock(run.files_read_mutex);
  return run.files_read;
}

void require_not_an_input(const std::filesystem::path& output) {
  std::error_code missing;
  if (!is_regular_file(output, missing)) return;
  for (const FileRead& input : files_read()) {
    if (!equivalent(input.path, output, missing)) continue;
    throw InputError({output.string()},
                     fmt::format("writing it would destroy the input {}; give the output another "
                                 "name",
                                 input.path.string()));
  }
}

}  // namespace miniapp
