#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace miniapp {

enum class ExitStatus { done = 0, run_failed = 1, bad_input = 2, check_failed = 3, stopped = 75 };

/// Where the user wrote something: a file and a line, or a flag (line 0).
struct Origin {
  std::string source;
  std::size_t line = 0;

  /// The message, led by "file:line: ".
  [[nodiscard]] std::string say(const std::string& message) const {
    if (source.empty()) return message;
    if (line == 0) return fmt::format("{}: {}", source, message);
    return fmt::format("{}:{}: {}", source, line, message);
  }
};

/// Ends the job with a message and a status, whether one rank throws it or all do.
class Error : public std::runtime_error {
public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] ExitStatus status() const { return status_; }

private:
  ExitStatus status_;
};

class InputError : public Error {
public:
  InputError(const Origin& origin, const std::string& message)
      : Error(ExitStatus::bad_input, origin.say(message)) {}
};

/// Divergence, NaN or a failed write.
class RunError : public Error {
public:
  explicit RunError(const std::string& message) : Error(ExitStatus::run_failed, message) {}
};

/// The run ended, but its answer missed a built-in check.
class CheckError : public Error {
public:
  explicit CheckError(const std::string& message) : Error(ExitStatus::check_failed, message) {}
};

inline ExitStatus status_of(const std::exception& exception) {
  const auto* error = dynamic_cast<const Error*>(&exception);
  return error != nullptr ? error->status() : ExitStatus::run_failed;
}

}  // namespace miniapp
