#pragma once

#include "results/gpu_work.hpp"
#include "results/sides.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::suites {
using results::per_side;
using results::side;

enum class skimming { never, unless_linked, always };

/// The two builds of one benchmark program or plain command.
struct suite_spec {
  std::string name;
  bool is_command = false;  // else it may turn out to be either
  bool may_use_gpu = true;
  skimming skims = skimming::never;
  per_side<std::optional<command>> programs;  // none on a side that lacks it
  per_side<fs::path> logs;
  /// If set, it hears which shared libraries a side's first run loaded, and may throw.
  std::function<void(side, const std::vector<fs::path>&)> vet_libraries;
};

struct out_of_budget : cannot_finish {
  out_of_budget() : cannot_finish("the budget ran out") {}
};

/// What holds for every process of a round.
struct conditions {
  double budget_end = never;
  double timeout = never;  // for each step: a start, a state's set-up, a block, a plain command
  environment_changes environment;
  bool one_process_at_a_time = false;
  std::function<void(const std::string&)> note;
};

struct round_plan {
  side lead = side::base;
  std::vector<std::size_t> states;  // in running order
  /// Takes each state's result as soon as it is complete. Returning false abandons the round.
  std::function<bool(std::size_t state, results::state_round)> deliver;
};

struct suite_state {
  results::state_id id;
  results::timer_kind timer;
  per_side<std::optional<std::size_t>> position;  // in each side's own list
};

class traceable_suite {
 public:
  virtual ~traceable_suite() = default;

  /// Each state's GPU work on one side, from fresh processes. A side's failure is an obstacle.
  virtual std::vector<results::traced_work> trace(side one,
                                                  const std::vector<results::state_id>& states,
                                                  const conditions& under) const = 0;
};

class suite {
 public:
  virtual ~suite() = default;

  /// Those of either side, each once. The first round may correct a timer and a device.
  virtual const std::vector<suite_state>& states() const = 0;

  /// "together", "in_turn" or "command".
  virtual const char* mode(const conditions& under) const = 0;

  /// Uses fresh processes, and leaves none on the GPU. A side's failure is a result, not an error.
  /// @throws out_of_budget
  virtual void run_round(const round_plan& plan, const conditions& under) = 0;

  /// Null unless it links the harness.
  virtual const traceable_suite* as_traceable() const { return nullptr; }
};

struct discovered {
  std::unique_ptr<suite> driver;
  /// The `-b` values that both sides say they lack.
  std::vector<std::string> unmatched;
  /// Why base, or else the only side with the program, could not even list its states.
  std::string obstacle;
  bool a_side_failed = false;
  /// By skimming, in words; empty if nothing is.
  std::string left_out;
};

/// Starts each side, to learn what kind of program it is and which states it has.
/// @throws bad_input if a side refuses its arguments.
discovered discover(const suite_spec& spec, const conditions& under);
}  // namespace photofinish::suites
