#pragma once

#include "cli/command.hpp"
#include "saved/filter.hpp"

namespace photofinish::cli {
/// `-b` and `-a`, for the commands that read result files.
inline flag_list filter_flags(saved::state_filter& filter) {
  return {{.names = "-b,--benchmark",
           .value_name = "NAME",
           .help = "Only this benchmark, or those that match this regular expression. Repeatable.",
           .apply = [&filter](values given) { filter.add_benchmark(given[0]); },
           .repeatable = true},
          {.names = "-a,--axis",
           .value_name = "NAME=VALUES",
           .help = "Only these values of an axis; after a -b, for that benchmark. Repeatable.",
           .apply = [&filter](values given) { filter.add_axis(given[0]); },
           .repeatable = true}};
}
}  // namespace photofinish::cli
