#pragma once

#include "ab/plan.hpp"
#include "cli/command.hpp"
#include "report/report.hpp"
#include "store/trend.hpp"

#include <optional>

namespace photofinish::bisect {
struct bisection;
}
namespace photofinish::tuner {
struct tuning;
}

/// Where a command's report goes, and in which form.
namespace photofinish::cli {
enum class output_format { text, markdown, json, csv, html };

struct output_options {
  std::optional<output_format> asked_format;
  std::string file;  // empty for the standard output
  bool colour = true;
  report::extent listing = report::extent::brief;

  /// As asked, else as the file's name suggests, else text.
  output_format format() const;
  bool plots_samples() const {
    return format() == output_format::html || format() == output_format::json;
  }
};

/// `--format`, for `names` that begin with the default. It has no action yet.
flag format_flag(values names);
flag no_color_flag(output_options& options);
/// For the formats up to `last`.
flag_list output_flags(output_options& options, output_format last);
flag report_only_flag(bool& target);

terminal screen_for(const output_options& options);

/// To the standard output.
void print_text(const std::string& text);

void print(const compare::comparison& result, const output_options& options);
void print(const compare::calibration& result, const output_options& options);
void print(const bisect::bisection& result, const output_options& options);
void print(const tuner::tuning& result, const output_options& options);
/// @throws bad_input for CSV and HTML.
void print(const ab::plan& planned, const output_options& options);
/// @throws bad_input for HTML.
void print(const results::result_file& run, const output_options& options);
/// @throws bad_input for CSV.
void print(const store::trends& shown, const output_options& options);

/// Also says why it did not finish, if it did not. With `report_only`, no finding is a failure,
/// but a race that could not be run still is.
exit_code exit_code_of(const compare::comparison& result, bool report_only = false);
}  // namespace photofinish::cli
