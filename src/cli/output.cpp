#include "cli/output.hpp"

#include "bisect/bisect.hpp"
#include "store/views.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuner/tuning.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>

namespace photofinish::cli {
namespace {
using enum output_format;

void deliver(const std::string& report, const output_options& options) {
  if (!options.file.empty()) return write_file(options.file, report);
  struct stat before{};
  ::fstat(STDOUT_FILENO, &before);
  try {
    print_text(report);
  } catch (const std::system_error&) {
    // Half a report in a file that the shell opened could be taken for a whole one.
    if (S_ISREG(before.st_mode)) std::ignore = ::ftruncate(STDOUT_FILENO, before.st_size);
    throw;
  }
}

/// In the formats that every report has.
std::string basic_view(const auto& result, const output_options& options) {
  using namespace report;
  if (options.format() == markdown) return markdown_view(result);
  if (options.format() == json) return json_view(result);
  if (options.format() == text) return terminal_view(result, screen_for(options));
  throw bad_input("only a comparison can be shown in that format");
}
}  // namespace

output_format output_options::format() const {
  static const std::map<std::string, output_format> by_ending{
      {".md", markdown}, {".json", json}, {".csv", csv}, {".html", html}, {".htm", html}};
  const auto implied = by_ending.find(fs::path(file).extension());
  return asked_format.value_or(implied == by_ending.end() ? text : implied->second);
}

flag format_flag(values names) {
  return {.names = "--format",
          .value_name = "FORMAT",
          .help = formatted("One of {} (default {}).", join(names, ", "), names[0]),
          .choices = names};
}

flag no_color_flag(output_options& options) {
  return switch_flag("--no-color", "No colour, even on a terminal.", options.colour, false);
}

flag_list output_flags(output_options& options, output_format last) {
  std::vector<std::string> names{"text", "markdown", "json", "csv", "html"};
  names.resize(static_cast<std::size_t>(last) + 1);
  flag_list flags{choice_flag<output_format>("format", options.asked_format, format_flag(names)),
                  no_color_flag(options)};
  if (last != html) return flags;
  flags.push_back({.names = "-o,--output",
                   .value_name = "FILE",
                   .help = "Write the report there, in the format that its name ends with.",
                   .apply = stores(options.file),
                   .takes = value_kind::file});
  flags.push_back({.names = "--all",
                   .help = "In text, list every state.",
                   .apply = [&options](values) { options.listing = report::extent::every_state; },
                   .value_count = 0});
  return flags;
}

flag report_only_flag(bool& target) {
  return switch_flag("--report-only", "Exit with 0 for a regression too.", target);
}

terminal screen_for(const output_options& options) {
  auto screen = options.file.empty() ? terminal_at(STDOUT_FILENO) : terminal{};
  screen.has_colour = screen.has_colour && options.colour;
  return screen;
}

void print_text(const std::string& text) { write_all(STDOUT_FILENO, text, "the standard output"); }

void print(const compare::comparison& result, const output_options& options) {
  if (options.format() == csv || !options.file.empty()) {
    std::ranges::for_each(result.warnings, progress::warn);
  }
  switch (options.format()) {
    case text:
      return deliver(report::terminal_view(result, screen_for(options), options.listing), options);
    case csv:
      return deliver(report::csv_view(result), options);
    case html:
      return deliver(report::html_view(result), options);
    default:
      return deliver(basic_view(result, options), options);
  }
}

void print(const compare::calibration& result, const output_options& options) {
  deliver(basic_view(result, options), options);
}

void print(const bisect::bisection& result, const output_options& options) {
  deliver(basic_view(result, options), options);
}

void print(const tuner::tuning& result, const output_options& options) {
  deliver(basic_view(result, options), options);
}

void print(const ab::plan& planned, const output_options& options) {
  deliver(basic_view(planned, options), options);
}

void print(const results::result_file& run, const output_options& options) {
  if (options.format() == csv) std::ranges::for_each(run.warnings, progress::warn);
  deliver(options.format() == csv ? report::csv_view(run) : basic_view(run, options), options);
}

void print(const store::trends& shown, const output_options& options) {
  switch (options.format()) {
    case text:
      return deliver(store::terminal_view(shown, screen_for(options), options.listing), options);
    case markdown:
      return deliver(store::markdown_view(shown, options.listing), options);
    case json:
      return deliver(store::json_view(shown), options);
    case html:
      return deliver(store::html_view(shown), options);
    case csv:
      throw bad_input("a history is shown as text, markdown, json or html");
  }
}

exit_code exit_code_of(const compare::comparison& result, bool report_only) {
  const auto counts = [&](const compare::state_comparison& state) {
    return !report_only && !state.accepted;
  };
  const bool is_finished =
      result.unfinished.empty() || (result.lacks_only_confirmation() &&
                                    std::ranges::none_of(result.states, [&](const auto& state) {
                                      return state.leaves_race_unfinished && counts(state);
                                    }));
  if (!is_finished) progress::say("error: " + result.unfinished);
  if (std::ranges::any_of(result.states, [&](const auto& state) {
        return state.is_regression() && counts(state);
      })) {
    return exit_code::regression;
  }
  return is_finished ? exit_code::fine : exit_code::could_not_finish;
}
}  // namespace photofinish::cli
