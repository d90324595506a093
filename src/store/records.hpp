#pragma once

#include "compare/comparison.hpp"

/// What a history keeps of a race.
namespace photofinish::store {
using compare::per_side;
using row_id = std::int64_t;

/// Times are comparable only within one of these. With a GPU, `cpu` is empty.
struct platform {
  std::string gpu;
  std::string driver;
  std::string cuda;     // the newest that the driver supports
  std::string toolkit;  // that built the target
  std::string cpu;

  const std::string& processor() const { return gpu.empty() ? cpu : gpu; }
  auto operator<=>(const platform&) const = default;
};

struct race_record {
  row_id id = 0;
  std::string started_at;
  per_side<compare::side_description> sides;
  std::uint64_t pull_request = 0;
  store::platform platform;
};

struct state_record {
  row_id id = 0;
  std::string suite;
  results::state_id name;
  std::string metric;
};

/// One state in one race. Times are seconds, and 0 for a side that has none.
struct result_record {
  row_id race = 0;
  compare::status status = compare::status::unresolved;
  per_side<double> time;
  compare::change change;  // meaningful if the status is slower, faster or same
  double threshold = 0;
  bool broke = false;  // it fails, or gives a wrong output, on the target only
  bool accepted = false;
};
}  // namespace photofinish::store
