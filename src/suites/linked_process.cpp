#include "suites/linked_process.hpp"

#include "support/format.hpp"
#include "support/keeper.hpp"
#include "support/python_script.hpp"

#include <algorithm>

namespace photofinish::suites {
namespace {
command invited(command program) {
  program.environment[protocol::socket_variable] = std::to_string(keeper::inherited_descriptor);
  return program;
}
}  // namespace

linked_process::linked_process(const suite_spec& spec, side one, const conditions& under)
    : linked_process(spec, one, under, connected_sockets()) {}

linked_process::linked_process(const suite_spec& spec, side one, const conditions& under,
                               std::pair<descriptor, descriptor> sockets)
    : m_spec(&spec),
      m_side(one),
      m_under(&under),
      m_log(open_for_appending(spec.logs[one])),
      m_log_start(size_of(m_log)),
      m_child(with_interpreter(invited(command_for(spec, one, under))),
              {.output = m_log.get(), .errors = m_log.get(), .inherited = sockets.second.get()}),
      m_channel(std::move(sockets.first)) {}

void linked_process::note(const std::string& text) const {
  m_under->note(formatted("Suite {}, on {}: {}", m_spec->name, name(m_side), text));
}

protocol::message linked_process::next_message(const std::string& doing) {
  const auto step = m_inside_state ? doing + " " + m_state_name : doing;
  const double asked = now();
  const double deadline = step_deadline(*m_under);
  try {
    auto message = m_channel.receive(deadline);
    m_state.longest_step = std::max(m_state.longest_step, now() - asked);
    return message;
  } catch (const protocol::no_answer&) {
    throw lateness(*m_under, name(m_side), step, asked);
  } catch (const protocol::closed&) {
    const auto status = m_child.wait_until(deadline);
    if (!status) throw lateness(*m_under, name(m_side), step, asked);
    throw side_failure(describe_end(*status, m_spec->logs[m_side], m_log_start));
  } catch (const protocol::violation& error) {
    throw side_failure(formatted("broke the protocol while {}: {}", doing, error.what()));
  }
}

/// Nothing if the state ended instead, as it does when the benchmark skips it or throws.
template <typename Expected>
std::optional<Expected> linked_process::receive(const std::string& doing) {
  auto message = next_message(doing);
  if (const auto* left = std::get_if<protocol::left>(&message); left && m_inside_state) {
    m_inside_state = false;
    m_state.ending = left->ending;
    m_trace = left->trace;
    if (!left->warning.empty()) note(left->warning);
    return std::nullopt;
  }
  if (const auto* refusal = std::get_if<protocol::refusal>(&message)) {
    throw bad_input(formatted("suite {}, on {}: {}", m_spec->name, name(m_side), refusal->reason));
  }
  if (auto* expected = std::get_if<Expected>(&message)) return std::move(*expected);
  throw side_failure(
      formatted("broke the protocol while {}: it said '{}'", doing, protocol::type_name(message)));
}

std::optional<protocol::catalog> linked_process::greet() {
  protocol::hello greeting;
  try {
    greeting = receive<protocol::hello>("starting").value_or(greeting);
  } catch (const side_failure&) {
    const auto status = m_child.wait_until(now());
    if (status && status->succeeded()) return std::nullopt;
    throw;
  }
  try {
    m_channel.send(protocol::welcome{.version = protocol::agree_on_version(greeting)});
  } catch (const protocol::violation& error) {
    throw cannot_finish(formatted("suite {}, on {}: {}", m_spec->name, name(m_side), error.what()));
  }
  return receive<protocol::catalog>("listing its states");
}

void linked_process::ask_to_start(const protocol::start& request) { m_channel.send(request); }

void linked_process::await_start() {
  const auto started = receive<protocol::started>("starting CUDA");
  if (started && !started->gpu.empty() && !m_under->environment.contains("CUDA_VISIBLE_DEVICES")) {
    m_under->note(formatted(
        "The sides ran on {}, which NVML does not list, so other users of it would go unnoticed.",
        started->gpu));
  }
}

std::optional<double> linked_process::enter(const suite_state& state, bool traces) {
  m_state_name = describe(state.id);
  m_state = {};
  m_inside_state = true;
  m_channel.send(protocol::enter{.state = state.position[m_side].value_or(0), .trace = traces});
  const auto ready = receive<protocol::ready>("setting up");
  return ready ? std::optional(ready->seconds_per_sample) : std::nullopt;
}

stats::block linked_process::take_block(const stats::block_plan& plan) {
  if (!m_inside_state) return {};
  m_channel.send(protocol::measure{.discarded = plan.discarded, .kept = plan.kept});
  auto block = receive<protocol::samples>("timing");
  if (!block) return {};
  if (std::ssize(block->seconds) != plan.kept) {
    throw side_failure("broke the protocol: it sent the wrong number of samples");
  }
  return m_state.blocks.emplace_back(std::move(block->seconds));
}

results::side_round linked_process::leave() {
  if (m_inside_state) {
    m_channel.send(protocol::leave{});
    receive<protocol::left>("cleaning up");
  } else if (m_state.ending.status == results::state_status::measured) {
    // Its blocks would not pair with the other side's.
    m_state.ending = {.status = results::state_status::failed,
                      .reason = "its launcher threw, and the benchmark caught the exception"};
  }
  return m_state;
}

results::traced_work linked_process::trace(const suite_state& state) {
  if (!enter(state, true) && m_state.ending.status == results::state_status::measured) {
    throw side_failure("its launcher threw, and the benchmark caught the exception");
  }
  if (m_inside_state) {
    m_channel.send(protocol::leave{});
    receive<protocol::left>("tracing");
  }
  // After a failure, the process's CUDA context may be unusable.
  if (const auto& ending = m_state.ending; ending.status != results::state_status::measured) {
    throw side_failure(formatted("{}: {}", name(ending.status), ending.reason));
  }
  return m_trace.value_or(
      results::traced_work{.obstacle = "the harness is from a release before --explain"});
}

void linked_process::ask_to_quit() { m_channel.send(protocol::quit{}); }

void linked_process::await_exit() {
  m_log_start = size_of(m_log);
  const auto status =
      m_child.wait_until(std::min(now() + longest_exit_seconds, m_under->budget_end));
  note_bad_exit(*m_spec, m_side, status, *m_under);
}
}  // namespace photofinish::suites
