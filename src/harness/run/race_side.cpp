#include "harness/run/race_side.hpp"

#include "harness/axes.hpp"
#include "harness/grid.hpp"
#include "harness/measure/summaries.hpp"
#include "harness/run/session.hpp"
#include "protocol/channel.hpp"
#include "support/cpu.hpp"
#include "support/process.hpp"
#include "support/units.hpp"
#include "support/version.hpp"

#include <nvbench/device_manager.cuh>

#include <fcntl.h>

#include <cstdlib>

namespace photofinish::harness {
namespace {
nvbench::detail::run_request* entered = nullptr;

/// Programs that a benchmark starts must not take themselves for a side.
std::optional<protocol::channel> claim_inherited_channel() {
  const auto number = parse_integer(environment_variable(protocol::socket_variable));
  ::unsetenv(protocol::socket_variable);
  if (!number) return std::nullopt;
  const auto socket = static_cast<int>(*number);
  if (::fcntl(socket, F_SETFD, FD_CLOEXEC) != 0) {
    throw_errno("the race's socket did not reach this program; a wrapper must keep it open");
  }
  return protocol::channel(descriptor(socket));
}

protocol::channel* inherited_channel() {
  static auto channel = claim_inherited_channel();
  return channel ? &*channel : nullptr;
}

protocol::channel& shake_hands() {
  auto& channel = *inherited_channel();
  channel.send(protocol::hello{.release = version()});
  protocol::expect<protocol::welcome>(channel.receive());
  return channel;
}

/// A race shows each side one GPU, so its states can be listed without starting CUDA.
results::state_id identify(const nvbench::state& state) {
  results::state_id id{.benchmark = state.get_benchmark().get_name()};
  const auto& values = state.get_axis_values();
  for (const auto& name : values.get_names()) {
    id.axes.push_back({.name = name, .value = exact_text(values.get_value(name))});
  }
  if (!state.get_is_cpu_only()) id.device = 0;
  return id;
}

/// The least of a few, since the first may load a kernel. A long state gets just one.
double cost_of_a_sample(sampler& source, measurement& taken) {
  double least = never;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double started = source.now();
    const sample latest = source.take();
    least = std::min(least, source.now() - started);
    taken.add(latest);
    if (latest.seconds() > 250e-6) break;
  }
  return least;
}

class race_session final : public nvbench::detail::session {
 public:
  race_session(protocol::channel& channel, nvbench::printer_base& printer)
      : session(printer), m_channel(&channel) {}

  void start(const protocol::start& request) {
    m_cpu = request.cpu;
    protocol::started reply;
    const bool has_gpu = request.driver && !nvbench::device_manager::get().get_devices().empty();
    if (has_gpu && request.gpu) {
      m_gpu.emplace(0);
      m_gpu->set_active();
      m_peak_bandwidth = static_cast<double>(m_gpu->get_global_memory_bus_bandwidth());
      reply.gpu = m_gpu->get_name();
    }
    m_channel->send(reply);
  }

  void enter(const grid& states, std::size_t position, bool traces) {
    auto state = states.state_at(position, std::nullopt);
    if (!state.get_is_cpu_only()) state = states.state_at(position, m_gpu);
    log(nvbench::log_level::run, state.get_short_description());
    move_to_cpu(m_cpu);
    m_took_turns = false;
    m_warning.clear();
    m_traces = traces;
    m_trace.reset();
    if (traces && state.get_is_cpu_only()) m_trace = {.obstacle = "the state is CPU-only"};
    run(state);
    if (!m_took_turns && !state.is_skipped()) state.skip("the benchmark never calls exec");

    using enum results::state_status;
    const auto unmeasured = state.has_failed() ? failed : skipped;
    m_channel->send(
        protocol::left{.ending = {.status = state.is_skipped() ? unmeasured : measured,
                                  .reason = state.get_skip_reason(),
                                  .elements = state.get_element_count(),
                                  .bytes = state.get_global_memory_rw_bytes(),
                                  .wrong_output = state.has_wrong_output(),
                                  .digest = state.get_output_digest(),
                                  .peak_bandwidth = state.get_device() ? m_peak_bandwidth : 0},
                       .warning = m_warning,
                       .trace = m_trace});
  }

 private:
  void log(nvbench::log_level level, const std::string& message) override {
    session::log(level, message);
    if (level == nvbench::log_level::warn) m_warning += (m_warning.empty() ? "" : " ") + message;
  }

  /// The launcher's captures die when `exec` returns, so all turns are taken in here.
  void measure(nvbench::state& state, unsigned /*flags*/, sampler& source) override {
    if (state.get_run_once()) {
      state.skip("a state set to run once cannot be raced");
      throw state_abandoned{};
    }
    const double started = source.now();
    warm_up(source, state.get_settings());
    measurement samples(source);
    const double cost = cost_of_a_sample(source, samples);

    if (std::exchange(m_took_turns, true)) {
      warn("The benchmark calls exec more than once, and only the first call is raced.");
    } else {
      end_turn(state, protocol::ready{.seconds_per_sample = cost});
      take_turns(state, source, samples);
    }
    // Benchmarks read their summaries as soon as `exec` returns.
    samples.wall_seconds = source.now() - started;
    summarize(state, samples);
  }

  void after_timing(nvbench::state& /*state*/, const gpu_work& work) override {
    if (std::exchange(m_traces, false)) m_trace = trace_calls(work);
  }

  void take_turns(const nvbench::state& state, sampler& source, measurement& all) {
    for (auto order = m_channel->receive(); !std::holds_alternative<protocol::leave>(order);
         order = m_channel->receive()) {
      const auto plan = protocol::expect<protocol::measure>(order);
      move_to_cpu(m_cpu);
      for (int i = 0; i < plan.discarded; ++i) source.take();
      protocol::samples block;
      for (int i = 0; i < plan.kept; ++i) {
        const sample taken = source.take();
        all.add(taken);
        block.seconds.push_back(taken.seconds());
      }
      end_turn(state, block);
    }
  }

  /// Work left running on any stream would share the GPU with the other side's turn.
  void end_turn(const nvbench::state& state, const protocol::message& reply) {
    if (state.get_device()) device::check(cudaDeviceSynchronize(), "running the benchmark's work");
    m_channel->send(reply);
  }

  protocol::channel* m_channel;
  std::optional<nvbench::device_info> m_gpu;
  double m_peak_bandwidth = 0;
  int m_cpu = -1;
  bool m_took_turns = false;
  std::string m_warning;
  bool m_traces = false;
  std::optional<results::traced_work> m_trace;
};
}  // namespace

bool is_racing() { return inherited_channel() != nullptr; }

void refuse_race(const std::string& reason) {
  shake_hands().send(protocol::refusal{.reason = reason});
}

void enter_race(nvbench::detail::run_request& request) { entered = &request; }

void serve_race() {
  if (entered == nullptr) return;
  auto& request = *std::exchange(entered, nullptr);
  auto& channel = shake_hands();
  protocol::catalog catalog{.unmatched = request.unmatched,
                            .uses_cuda_already = device::driver_is_started()};
  std::vector<grid> grids;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (const auto& benchmark : request.benchmarks) {
    const auto& states = grids.emplace_back(*benchmark);
    for (std::size_t position = 0; position < states.size(); ++position) {
      catalog.states.push_back(identify(states.state_at(position, std::nullopt)));
      places.emplace_back(grids.size() - 1, position);
    }
  }
  channel.send(catalog);

  race_session session(channel, request.printer);
  for (auto order = channel.receive(); !std::holds_alternative<protocol::quit>(order);
       order = channel.receive()) {
    if (const auto* start = std::get_if<protocol::start>(&order)) {
      session.start(*start);
    } else {
      const auto wanted = protocol::expect<protocol::enter>(order);
      const auto [benchmark, position] = places.at(wanted.state);
      session.enter(grids[benchmark], position, wanted.trace);
    }
  }
}
}  // namespace photofinish::harness
