#pragma once

#include "ab/request.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"

namespace photofinish::cli {
struct race_options {
  race_options();

  ab::request request;
  output_options output;
};

/// The flags of every command that races.
flag_list race_flags(race_options& options, output_format last);

/// For a command that can share its measuring among GPUs, or among Slurm's jobs.
flag_list spread_flags(ab::spread_request& asked, std::int64_t most_jobs);
}  // namespace photofinish::cli
