#pragma once

#include "suites/stock/process.hpp"

#include <map>
#include <set>

namespace photofinish::suites {
/// A program that links NVBench or Google Benchmark. Its sides run as short processes in turn.
class stock_suite final : public suite {
 public:
  /// A side without a dialect lacks the program, or fails every state as `cannot_start` says.
  stock_suite(suite_spec spec, std::vector<suite_state> states,
              per_side<std::unique_ptr<dialect>> programs, failures cannot_start)
      : m_spec(std::move(spec)),
        m_states(std::move(states)),
        m_programs(std::move(programs)),
        m_cannot_start(std::move(cannot_start)) {}

  const std::vector<suite_state>& states() const override { return m_states; }
  const char* mode(const conditions& /*under*/) const override { return "in_turn"; }
  void run_round(const round_plan& plan, const conditions& under) override;

 private:
  using batch = std::vector<std::size_t>;
  using side_results = std::map<std::size_t, results::side_round>;

  std::vector<batch> batches_of(const batch& states) const;
  void measure_both(const batch& states, side lead, const conditions& under,
                    per_side<side_results>& measured);
  /// Takes further processes where one does not give every state a result of its own.
  void measure(side one, const batch& states, const conditions& under, side_results& results,
               int retries = 0);
  void isolate(side one, const batch& states, const stock_run& broken, const side_failure& failure,
               const conditions& under, side_results& results);
  void make_room_for(std::size_t state, const conditions& under);
  /// Those that every side has finished. False if the round is abandoned.
  bool deliver(const batch& states, const round_plan& plan, per_side<side_results>& measured) const;

  suite_spec m_spec;
  std::vector<suite_state> m_states;
  per_side<std::unique_ptr<dialect>> m_programs;
  failures m_cannot_start;
  per_side<int> m_crashes_in_company;
  std::set<std::size_t> m_need_room;  // states that run out of memory after others
};
}  // namespace photofinish::suites
