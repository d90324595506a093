#include "suites/stock/process.hpp"

#include "formats/read.hpp"
#include "results/lookup.hpp"
#include "support/format.hpp"
#include "support/python_script.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fstream>
#include <map>

namespace photofinish::suites {
namespace {
using results::state_status;

const results::side_round no_result{
    .ending = {.status = state_status::skipped,
               .reason = "the program lists it, but gave no result"}};

results::state_id key_of(results::state_id id) {
  id.device.reset();
  return matching_key(std::move(id));
}

results::side_round as_round(const results::result_file& file, const results::state_run& state) {
  results::side_round round{.ending = state.ending};
  if (state.ending.status != state_status::measured) return round;
  round.blocks = state.rounds.empty() ? results::round_samples{} : state.rounds.front();
  if (round.blocks.empty() || round.blocks.front().empty()) {
    round.blocks = {{find_figure(file, state, metric_name(state.timer))->value}};
  }
  return round;
}

/// No states unless the file is whole.
stock_run read_results(const fs::path& path, const dialect& program, const positions& states) {
  results::result_file file;
  try {
    file = std::get<results::result_file>(formats::read(path, formats::samples::load));
  } catch (const bad_input&) {
    return {};
  }
  std::map<results::state_id, const results::state_run*> saved;
  for (const auto& state : file.states) saved.try_emplace(key_of(state.id), &state);

  stock_run run;
  for (const auto& id : program.saved_as(states)) {
    if (const auto found = saved.find(key_of(id)); found != saved.end()) {
      run.states.push_back(as_round(file, *found->second));
      run.timers.push_back(found->second->timer);
    } else {
      run.states.push_back(no_result);
      run.timers.push_back({});
    }
  }
  return run;
}

std::string printed_since(const fs::path& log, std::size_t start) {
  std::ifstream text(log);
  text.seekg(static_cast<std::streamoff>(start));
  return {std::istreambuf_iterator<char>(text), {}};
}

/// Waits for a program that prints something for each state, so that only silence is a hang.
class patient_wait {
 public:
  patient_wait(const descriptor& log, std::size_t states, const conditions& under)
      : m_log(&log),
        m_under(&under),
        m_limit(now() + under.timeout * static_cast<double>(states + 1)) {}

  /// Nothing if it went silent for too long, or for a while after it `has_finished`.
  std::optional<exit_status> for_end(child_process& child,
                                     const std::function<bool()>& has_finished) {
    for (auto size = size_of(*m_log);;) {
      const auto status = child.wait_until(std::min(now() + 0.1, m_under->budget_end));
      const double silence = now() - m_last_heard;
      m_longest_silence = std::max(m_longest_silence, silence);
      if (status) return status;
      if (std::exchange(size, size_of(*m_log)) != size_of(*m_log)) {
        m_last_heard = now();
      } else if (silence > m_under->timeout || (silence > longest_exit_seconds && has_finished())) {
        return std::nullopt;
      }
      if (now() >= std::min(m_limit, m_under->budget_end)) return std::nullopt;
    }
  }

  double last_heard() const { return m_last_heard; }
  double longest_silence() const { return m_longest_silence; }

 private:
  const descriptor* m_log;
  const conditions* m_under;
  double m_limit;
  double m_last_heard = now();
  double m_longest_silence = 0;
};
}  // namespace

stock_run run_stock_process(const suite_spec& spec, side one, const dialect& program,
                            const positions& states, const conditions& under) {
  const auto scratch = scratch_folder_for(spec);
  const auto results = scratch.path() / "results.json";
  auto line = command_for(spec, one, under);
  line.arguments = program.arguments_for(states, results);
  const auto log = open_for_appending(spec.logs[one]);
  const auto log_start = size_of(log);

  patient_wait wait(log, states.size(), under);
  const auto status = [&] {
    child_process child(with_interpreter(line), {.output = log.get(), .errors = log.get()});
    return wait.for_end(child,
                        [&] { return !read_results(results, program, states).states.empty(); });
  }();

  auto run = read_results(results, program, states);
  for (auto& state : run.states) state.longest_step = wait.longest_silence();
  if (!run.states.empty()) {
    note_bad_exit(spec, one, status, under);
    return run;
  }
  const auto output = printed_since(spec.logs[one], log_start);
  if (program.found_nothing(output)) return {.states = std::vector(states.size(), no_result)};
  run.suspect = program.suspect(states, output);
  if (status) {
    run.failure = status->succeeded()
                      ? side_failure("exited without saving its results")
                      : side_failure(describe_end(*status, spec.logs[one], log_start));
    return run;
  }
  const auto& id = program.catalog().states[states[run.suspect.value_or(0)]];
  run.failure = lateness(under, name(one), "running " + describe(id), wait.last_heard());
  return run;
}
}  // namespace photofinish::suites
