#pragma once

#include "suites/launcher.hpp"

namespace photofinish::suites {
/// Any program, timed whole. It has one state, and each sample is a process.
class command_suite final : public suite {
 public:
  explicit command_suite(suite_spec spec);

  const std::vector<suite_state>& states() const override { return m_states; }
  const char* mode(const conditions& /*under*/) const override { return "command"; }
  void run_round(const round_plan& plan, const conditions& under) override;

 private:
  /// Adds a block to `result`, or turns it into a failure.
  void run_once(side one, bool is_first, const conditions& under,
                results::side_round& result) const;

  suite_spec m_spec;
  std::vector<suite_state> m_states;
  std::optional<double> m_seconds_per_run;
};
}  // namespace photofinish::suites
