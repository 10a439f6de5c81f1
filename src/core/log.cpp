#include "core/log.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <string>

namespace miniapp::log {
namespace {

struct Console {
  bool is_root = true;
  bool quiet = false;
  std::string status;
};

Console& console() {
  static Console instance;
  return instance;
}

void write(std::FILE* stream, std::string_view text) {
  if (!console().is_root) return;
  fmt::print(stream, "{}", text);
  std::fflush(stream);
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
void warn(std::string_view message) { print_error(fmt::format("warning: {}", message)); }

void status(std::string_view text) {
  if (console().quiet) return;
  erase_status();
  console().status = text;
  write(stdout, text);
}

}  // namespace miniapp::log
