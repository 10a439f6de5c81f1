#pragma once

#include <string_view>

/// Messages for the user. Only the root rank's are shown, so every rank may make the same call.
namespace miniapp::log {

void set_root(bool is_root);
/// Silences `info` and `status`.
void set_quiet(bool quiet);

/// A line about the run, on standard output.
void info(std::string_view line);
/// A line that the user asked for, on standard output even in a quiet run.
void print(std::string_view line);
/// A line on standard error, as it is.
void print_error(std::string_view line);
void warn(std::string_view message);
/// Text that stays at the bottom of a terminal until it is replaced; empty text removes it.
void status(std::string_view text);

/// A RunError, on the root alone, if standard output has refused any of the above.
void require_written();

}  // namespace miniapp::log
