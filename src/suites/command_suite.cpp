#include "suites/command_suite.hpp"

#include "stats/blocks.hpp"
#include "suites/library_trace.hpp"
#include "support/python_script.hpp"

#include <algorithm>

namespace photofinish::suites {
command_suite::command_suite(suite_spec spec)
    : m_spec(std::move(spec)),
      m_states{{.id = {.benchmark = m_spec.name}, .timer = results::timer_kind::whole_process}} {
  for (const auto one : results::both_sides) {
    if (m_spec.programs[one]) m_states[0].position[one] = 0;
  }
}

void command_suite::run_once(side one, bool is_first, const conditions& under,
                             results::side_round& result) const {
  if (result.ending.status == results::state_status::failed) return;
  const auto log = open_for_appending(m_spec.logs[one]);
  const auto log_start = size_of(log);
  auto line = with_interpreter(command_for(m_spec, one, under));
  std::optional<library_trace> trace;
  if (is_first) trace.emplace(m_spec, one, line);
  const double started = now();
  child_process program(line, {.output = is_first ? log.get() : -1, .errors = log.get()});
  try {
    const auto status = program.wait_until(step_deadline(under));
    if (trace) trace->vet();
    if (!status) throw lateness(under, name(one), "running " + m_spec.name, started);
    if (!status->succeeded())
      throw side_failure(describe_end(*status, m_spec.logs[one], log_start));
    result.blocks.push_back({status->seconds});
    result.longest_step = std::max(result.longest_step, status->seconds);
  } catch (const side_failure& failure) {
    result = failure.as_result();
  }
}

void command_suite::run_round(const round_plan& plan, const conditions& under) {
  results::state_round round{.lead = plan.lead, .interleaved = true};
  for (const auto one : results::both_sides) {
    if (m_spec.programs[one]) round.sides[one].emplace();
  }
  const auto run = [&](side one, bool is_first) {
    if (auto& result = round.sides[one]) run_once(one, is_first, under, *result);
  };

  if (!m_seconds_per_run) {
    // A first run of each warms the caches, shows how long it takes, and is the one that is logged.
    double slower = 0;
    for (const auto one : results::in_order(plan.lead)) {
      run(one, true);
      if (auto& result = round.sides[one]) {
        slower = std::max(slower, result->longest_step);
        result->blocks.clear();
      }
    }
    m_seconds_per_run = slower;
  }
  const int turns = 2 * stats::plan_process_runs(*m_seconds_per_run).blocks;
  for (int turn = 0; turn < turns; ++turn) {
    run(stats::is_leads_turn(turn) ? plan.lead : other(plan.lead), false);
  }
  plan.deliver(0, std::move(round));
}
}  // namespace photofinish::suites
