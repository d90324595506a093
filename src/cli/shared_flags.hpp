#pragma once

#include "ab/request.hpp"
#include "cli/command.hpp"
#include "report/report.hpp"
#include "support/files.hpp"

#include <memory>

namespace photofinish::cli {
enum class output_format { text, markdown, json };

struct race_options {
  race_options();

  ab::request request;
  output_format format = output_format::text;
};

/// The flags of every command that races. They write to `options`, and keep it alive.
std::vector<flag> race_flags(const std::shared_ptr<race_options>& options);

/// @throws bad_input unless `text` is a whole number from `least` to `most`.
std::int64_t whole_number(const std::string& text, std::int64_t least, std::int64_t most);

template <typename Result>
void print(const Result& result, output_format format) {
  std::string text;
  if (format == output_format::text)
    text = report::terminal_view(result, terminal_at(STDOUT_FILENO));
  if (format == output_format::markdown) text = report::markdown_view(result);
  if (format == output_format::json) text = report::json_view(result);
  write_all(STDOUT_FILENO, text, "the standard output");
}
}  // namespace photofinish::cli
