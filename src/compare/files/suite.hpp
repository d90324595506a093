#pragma once

#include "results/result_file.hpp"
#include "results/sides.hpp"

#include <string>
#include <vector>

/// Comparing what two sides saved in separate runs: see docs/comparing.md.
namespace photofinish::compare {
/// The files of one benchmark program. Those of one side are repeats; a side may have none.
struct file_suite {
  std::string name;
  results::per_side<std::vector<results::result_file>> runs;
};

/// A state as one file has it.
struct sighting {
  const results::result_file* file;
  const results::state_run* state;
};

/// One side at least has seen it.
using matched_state = results::per_side<std::vector<sighting>>;

/// Every state of either side, once, in the order of the files. With one device on each side, the
/// two match whatever their indices.
std::vector<matched_state> match_states(const file_suite& suite);

/// How the machines of a suite's runs differ.
std::vector<std::string> machine_differences(const file_suite& suite);
}  // namespace photofinish::compare
