#pragma once

#include "suites/launcher.hpp"

namespace photofinish::suites {
/// A program that links the harness. Its sides stay alive together and take turns at each state,
/// or, when they cannot share the GPU, run as whole processes one after the other.
class linked_suite final : public suite {
 public:
  /// A side with a `startup_failure` is not started again, and fails every state with it.
  linked_suite(suite_spec spec, std::vector<suite_state> states,
               per_side<std::optional<side_failure>> startup_failures)
      : m_spec(std::move(spec)),
        m_states(std::move(states)),
        m_startup_failures(std::move(startup_failures)) {}

  const std::vector<suite_state>& states() const override { return m_states; }
  const char* mode(const conditions& under) const override;
  void run_round(const round_plan& plan, const conditions& under) override;

 private:
  class heat;

  suite_spec m_spec;
  std::vector<suite_state> m_states;
  per_side<std::optional<side_failure>> m_startup_failures;
};
}  // namespace photofinish::suites
