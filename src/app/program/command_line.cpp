#include "miniapp/detail/app/program/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp::app {
namespace {

constexpr int most_ranks = 1 << 24;

std::string usage() {
  std::string text = "Usage:\n  miniapp CASE.yaml [OPTIONS]\n";
  for (const Plugin& plugin : plugins()) {
    for (const OriginalForm& form : plugin.original_forms) {
      text += fmt::format("  miniapp {}\n", form.usage);
    }
  }
  return text;
}

void declare_options(CLI::App& parser, CommandLine& command) {
  parser.add_option("--set", command.assignments, "Replace a key of the case")
      ->option_text("KEY=VALUE")
      ->allow_extra_args(false);
  parser.add_option("--output", command.output, "The output folder (default: out/<case name>)")
      ->option_text("DIR");
  auto* resume = parser.add_flag_callback(
      "--resume", [&] { command.start = Start::resume; }, "Go on from the newest checkpoint");
  parser
      .add_flag_callback(
          "--overwrite", [&] { command.start = Start::overwrite; },
          "Delete an earlier run's files, even if it is unfinished")
      ->excludes(resume);
  parser.add_option("--enlarge", command.enlarge, "Make the case N times as large")
      ->option_text("N")
      ->check(CLI::Range(1, most_ranks));
  auto* dry_run =
      parser.add_flag("--dry-run", command.dry_run, "Check the case; show split and memory");
  parser.add_option("--ranks", command.ranks, "With --dry-run: plan for N ranks")
      ->option_text("N")
      ->check(CLI::Range(1, most_ranks))
      ->needs(dry_run);
  parser.add_flag("--print-case", command.print_case, "Print the complete case as YAML");
  parser.add_flag("--list", command.list, "List the physics");
  parser.add_option("--describe", command.describe, "List the keys of a physics")
      ->option_text("PHYSICS");
  parser.add_flag("--version", command.version, "Show the versions");
}

void refuse_unknown_options(const CLI::App& parser, const std::vector<std::string>& arguments) {
  std::vector<std::string> known;
  for (const CLI::Option* option : parser.get_options()) known.push_back(option->get_name());
  std::vector<std::string> of_forms;
  for (const Plugin& plugin : plugins()) {
    for (const OriginalForm& form : plugin.original_forms) {
      of_forms.insert(of_forms.end(), form.flags.begin(), form.flags.end());
    }
  }
  for (const std::string& argument : arguments) {
    if (!argument.starts_with("--") || std::ranges::count(of_forms, argument) > 0) continue;
    throw InputError({}, fmt::format("unknown option '{}'; the nearest valid option is '{}'",
                                     argument, nearest(argument, known)));
  }
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  CommandLine command;
  CLI::App parser;
  // There are no short options, since the original programs' flags have a single dash.
  parser.set_help_flag("--help", "Show this text");
  parser.allow_extras();
  declare_options(parser, command);
  bool wants_help = false;
  try {
    // CLI11 takes a list from its back.
    parser.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    wants_help = true;
  } catch (const CLI::ParseError& error) {
    throw InputError({}, error.what());
  }
  command.arguments = parser.remaining();
  const bool is_alone = command.arguments.size() == 1;
  if (wants_help ||
      (is_alone && (command.arguments[0] == "-h" || command.arguments[0] == "-help"))) {
    command.help = usage() + CLI::Formatter().make_group("Options", /*is_positional=*/false,
                                                         std::as_const(parser).get_options());
    return command;
  }
  refuse_unknown_options(parser, command.arguments);
  return command;
}

}  // namespace miniapp::app
