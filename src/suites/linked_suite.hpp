#pragma once

#include "suites/heat.hpp"

#include <set>

namespace photofinish::suites {
/// A program that links the harness. Its sides stay alive together and take turns at each state,
/// or, when they cannot share the GPU, run as whole processes one after the other.
class linked_suite final : public suite, private traceable_suite {
 public:
  /// `may_launch_early` is false for a program that starts CUDA before it is asked to.
  linked_suite(suite_spec spec, std::vector<suite_state> states, failures cannot_start,
               bool may_launch_early)
      : m_spec(std::move(spec)),
        m_states(std::move(states)),
        m_cannot_start(std::move(cannot_start)),
        m_may_launch_early(may_launch_early) {}

  const std::vector<suite_state>& states() const override { return m_states; }
  const char* mode(const conditions& under) const override;
  void run_round(const round_plan& plan, const conditions& under) override;
  const traceable_suite* as_traceable() const override { return this; }

 private:
  std::vector<results::traced_work> trace(side one, const std::vector<results::state_id>& states,
                                          const conditions& under) const override;
  std::unique_ptr<heat> heat_for(const std::vector<side>& sides, const conditions& under);
  /// False if the round was abandoned.
  bool run_together(const round_plan& plan, const protocol::start& how, const conditions& under);
  void run_in_turn(const round_plan& plan, const protocol::start& how, const conditions& under);

  suite_spec m_spec;
  std::vector<suite_state> m_states;
  failures m_cannot_start;
  bool m_may_launch_early;
  std::unique_ptr<heat> m_next;
  std::set<std::size_t> m_need_room;  // states that do not fit in memory twice
};
}  // namespace photofinish::suites
