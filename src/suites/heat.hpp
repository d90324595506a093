#pragma once

#include "suites/linked_process.hpp"

namespace photofinish::suites {
/// One pass over a round's states, by both sides of a linked suite together or by one alone.
class heat {
 public:
  /// `sides` has the lead first. A side in `cannot_start` fails every state without being run.
  heat(const suite_spec& spec, std::vector<side> sides, failures cannot_start, conditions under);

  bool suits(const std::vector<side>& sides, const conditions& under) const;

  /// Optional: gets the processes as far as they can go without touching the GPU.
  void launch_early(bool load_driver);
  void await_early_launch();

  /// Fills in the results of this heat's sides.
  void run_state(const suite_state& state, const protocol::start& how, results::state_round& round);

  void ask_to_quit();
  void await_exit();

 private:
  /// Runs a step on a side that is still well, and keeps its failure if it is not.
  void attempt(side one, const std::function<void(linked_process&)>& step);
  void attempt_all(const std::function<void(linked_process&)>& step);
  void launch();
  void start(const protocol::start& how);
  void take_turns(const std::vector<side>& present, stats::block_plan plan);

  enum class stage { idle, launched, started };

  const suite_spec* m_spec;
  std::vector<side> m_sides;
  failures m_cannot_start;
  failures m_failure;  // since the launch, or in the current state
  conditions m_under;
  per_side<std::unique_ptr<linked_process>> m_processes;
  stage m_stage = stage::idle;
};
}  // namespace photofinish::suites
