#include "miniapp/detail/core/case/files_read.hpp"

#include <mutex>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

std::mutex notes_mutex;
std::vector<FileRead> notes;

}  // namespace

void note_file_read(FileRead file) {
  const std::scoped_lock lock(notes_mutex);
  notes.push_back(std::move(file));
}

std::vector<FileRead> files_read() {
  const std::scoped_lock lock(notes_mutex);
  return notes;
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
