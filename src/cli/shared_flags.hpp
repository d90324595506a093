#pragma once

#include "ab/request.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"

#include <memory>

namespace photofinish::cli {
struct race_options {
  race_options();

  ab::request request;
  output_options output;
};

/// The flags of every command that races. They write to `options`, and keep it alive.
std::vector<flag> race_flags(const std::shared_ptr<race_options>& options, output_format last);

/// @throws bad_input unless `text` is a whole number from `least` to `most`.
std::int64_t whole_number(const std::string& text, std::int64_t least, std::int64_t most);
}  // namespace photofinish::cli
