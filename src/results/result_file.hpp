#pragma once

#include "results/run.hpp"

#include <map>
#include <string>
#include <vector>

namespace photofinish::results {
enum class direction { lower, higher, unknown };
const char* name(direction better);

struct metric {
  /// The same in every format, so that files can be compared across them: "gpu_time", "cpu_time",
  /// "wall_time", "batch_time", "item_rate", "byte_rate" or "peak_memory". Any other has the name
  /// that its table column has.
  std::string name;
  std::string unit;  // "s", "B", "B/s", "elem/s", "Hz", "ratio", or empty
  direction better = direction::unknown;
  /// Counted, not measured: two runs of one program give the very same value.
  bool is_exact = false;
  std::vector<std::string> aliases;  // what else the file calls it, such as a summary's tag
};

/// One run of a benchmark program, as some tool saved it.
struct result_file {
  std::string path;
  std::string format;  // "NVBench JSON", "hyperfine 2", ...
  std::vector<metric> metrics;
  std::vector<state_run> states;  // no two have one identity

  std::map<int, std::string> gpus;  // the names of those that the states ran on, by device index
  /// Whatever else it says of where it ran, by kind: "driver", "CPU", "host", "system", ...
  std::map<std::string, std::string> environment;
  std::string commit;

  /// What a user should know: a missing sidecar, a run that was cut short.
  std::vector<std::string> warnings;
};
}  // namespace photofinish::results
