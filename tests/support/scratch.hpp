#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::test {

/// A folder that all ranks share for the length of a test.
class Scratch {
public:
  Scratch() {
    pid_t process = getpid();
    comm_.broadcast_value(process);
    folder_ = std::filesystem::current_path() / ("scratch." + std::to_string(process));
    comm_.on_root([&] { std::filesystem::create_directory(folder_); });
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    comm_.barrier();
    std::error_code ignored;
    if (comm_.is_root()) std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

private:
  Communicator comm_ = Communicator::world();
  std::filesystem::path folder_;
};

}  // namespace miniapp::test
