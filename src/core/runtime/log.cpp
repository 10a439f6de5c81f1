#include "miniapp/detail/core/runtime/log.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp::log {
namespace {

RunContext::Console& console() { return this_run().console; }

void write(std::FILE* stream, std::string_view text) {
  if (!console().is_root) return;
  // The failure waits for the end: the run's files may still be worth having.
  const bool is_written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!is_written && stream == stdout) console().output_error = errno;
}

void erase_status() {
  if (!console().status.empty()) write(stdout, "\r\033[K");
}

void write_above_status(std::FILE* stream, std::string_view line) {
  erase_status();
  write(stream, fmt::format("{}\n", line));
  write(stdout, console().status);
}

}  // namespace

void set_root(bool is_root) { console().is_root = is_root; }
void set_quiet(bool quiet) { console().quiet = quiet; }

void info(std::string_view line) {
  if (!console().quiet) print(line);
}

void print(std::string_view line) { write_above_status(stdout, line); }
void print_error(std::string_view line) { write_above_status(stderr, line); }

void warn(std::string_view message) {
  if (console().warnings != nullptr) {
    console().warnings->emplace_back(message);
  } else {
    print_error(fmt::format("warning: {}", message));
  }
}

void status(std::string_view text) {
  if (console().quiet) return;
  erase_status();
  console().status = text;
  write(stdout, text);
}

void require_written() {
  if (const int error = console().output_error; error != 0) {
    throw RunError(fmt::format("cannot write to standard output: {}", std::strerror(error)));
  }
}

}  // namespace miniapp::log
