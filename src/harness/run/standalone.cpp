#include "harness/run/standalone.hpp"

#include "harness/grid.hpp"
#include "harness/isolation/watch.hpp"
#include "harness/run/standalone_session.hpp"
#include "support/format.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

namespace photofinish::harness {
namespace {
using nvbench::log_level;

std::vector<std::string> failures_so_far;

/// Results are held in memory, and copied for a successor, so their size needs a bound.
void thin_samples(nvbench::state& state) {
  constexpr std::size_t most_kept = 100'000;
  for (auto& set : state.get_outcome().samples) {
    const std::size_t stride = (set.cpu.size() + most_kept - 1) / most_kept;
    for (auto* series : {&set.cpu, &set.gpu, &set.sm_clock}) {
      std::vector<double> kept;
      for (std::size_t i = 0; i < series->size(); i += stride) kept.push_back((*series)[i]);
      *series = std::move(kept);
    }
  }
}

[[noreturn]] void make_way_for_a_fresh_process() {
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(1);
}

class runner {
 public:
  runner(nvbench::printer_base& printer, std::size_t total)
      : m_printer(&printer), m_session(printer), m_total(total) {}
  runner(const runner&) = delete;
  runner& operator=(const runner&) = delete;
  ~runner() {
    announce_phase(worker_phase::elsewhere);
    if (journal::has_nothing_to_tell()) finish_catching_up();
  }

  void run(nvbench::benchmark_base& benchmark, bool skip_all) {
    benchmark.get_states().clear();
    m_stopped = skip_all;
    for_each_state(benchmark, [&](nvbench::state next) {
      m_interrupted = stop_signal() != 0 && journal::has_nothing_to_tell();
      if (!m_interrupted) settle(benchmark.get_states().emplace_back(std::move(next)));
      return !m_interrupted;
    });
  }

  void report_interruption() {
    if (!m_interrupted) return;
    finish_catching_up();
    m_printer->log(log_level::warn, formatted("Stopped by a signal ({}), after {} of {} states",
                                              ::strsignal(stop_signal()), m_begun, m_total));
  }

 private:
  void settle(nvbench::state& state) {
    const auto restored_log = journal::restore(state);
    const auto cause_of_death = restored_log ? std::nullopt : journal::take_cause_of_death();
    if (!restored_log && !cause_of_death) finish_catching_up();
    m_printer->log(log_level::run,
                   formatted("[{}/{}] {}", ++m_begun, m_total, state.get_short_description()));
    if (restored_log) {
      for (const auto& [level, message] : *restored_log) m_printer->log(level, message);
    } else {
      finish_catching_up();
      obtain_result(state, cause_of_death);
      thin_samples(state);
      journal::append(state, m_session.take_log());
      announce_phase(worker_phase::between_states);
    }
    m_stopped = m_stopped || state.get_outcome().stops_benchmark;
    if (state.has_failed()) {
      failures_so_far.push_back(state.get_short_description() + ": " + state.get_skip_reason());
      if (shared_watch != nullptr) shared_watch->a_state_failed = true;
    }
    m_printer->process_ended_state(state);

    if (restored_log || !state.has_failed() || !device::is_beyond_repair()) return;
    if (shared_watch != nullptr) make_way_for_a_fresh_process();
    m_cuda_is_lost = true;
  }

  void obtain_result(nvbench::state& state, const std::optional<std::string>& cause_of_death) {
    if (cause_of_death) {
      fail(state, "Unexpected error: " + *cause_of_death);
    } else if (m_stopped) {
      state.skip("An earlier state stopped this benchmark");
    } else if (m_cuda_is_lost && state.get_device()) {
      fail(state, "An earlier state left CUDA unusable, and this run has no crash isolation");
    } else {
      announce_error("");
      announce_deadline(state.get_deadline());
      announce_phase(worker_phase::inside_state);
      m_session.run(state);
      return;
    }
    m_session.log(state.has_failed() ? log_level::fail : log_level::skip, state.get_skip_reason());
  }

  nvbench::printer_base* m_printer;
  standalone_session m_session;
  std::size_t m_total;
  std::size_t m_begun = 0;
  bool m_stopped = false;
  bool m_interrupted = false;
  bool m_cuda_is_lost = false;
};
}  // namespace

void for_each_state(const nvbench::benchmark_base& benchmark,
                    const std::function<bool(nvbench::state)>& visit) {
  const grid states(benchmark);
  states.require_room(most_states);
  const auto& listed = benchmark.get_devices();
  std::vector<std::optional<nvbench::device_info>> devices(listed.begin(), listed.end());
  if (devices.empty()) devices.emplace_back();
  for (const auto& device : devices) {
    for (std::size_t position = 0; position < states.size(); ++position) {
      if (!visit(states.state_at(position, device))) return;
    }
  }
}

void run_standalone(const std::vector<nvbench::benchmark_base*>& benchmarks,
                    nvbench::printer_base& printer, bool skip_all) {
  std::size_t total = 0;
  for (const auto* benchmark : benchmarks) total += benchmark->get_config_count();
  if (const char* reason = std::exchange(reason_for_no_supervisor, nullptr)) {
    printer.log(log_level::info, std::string("A crash will end this run, since ") + reason);
  }
  runner states(printer, total);
  for (auto* benchmark : benchmarks) states.run(*benchmark, skip_all);
  states.report_interruption();
}

const std::vector<std::string>& failures() { return failures_so_far; }
}  // namespace photofinish::harness
