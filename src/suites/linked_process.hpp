#pragma once

#include "protocol/channel.hpp"
#include "stats/blocks.hpp"
#include "suites/launcher.hpp"

namespace photofinish::suites {
/// One running side that links the harness. Every call may throw side_failure, after which the
/// process is of no further use, or out_of_budget.
class linked_process {
 public:
  linked_process(const suite_spec& spec, side one, const conditions& under);

  /// Nothing if the program ran to a successful end without a word: it does not link the harness.
  /// @throws bad_input if it refuses its arguments.
  std::optional<protocol::catalog> greet();

  /// Starting CUDA is slow, so both sides are asked before either is awaited.
  void ask_to_start(const protocol::start& request);
  void await_start();

  /// Sets a state up and warms it. Returns a sample's cost in seconds, or nothing if the state
  /// has ended already.
  std::optional<double> enter(const suite_state& state) { return enter(state, false); }
  /// Empty once the state has ended.
  stats::block take_block(const stats::block_plan& plan);
  results::side_round leave();

  /// Enters a state, has its GPU work traced, and leaves it.
  results::traced_work trace(const suite_state& state);

  void ask_to_quit();
  /// A crash or a hang at this point costs no result, and is only noted.
  void await_exit();

 private:
  linked_process(const suite_spec& spec, side one, const conditions& under,
                 std::pair<descriptor, descriptor> sockets);

  std::optional<double> enter(const suite_state& state, bool traces);
  template <typename Expected>
  std::optional<Expected> receive(const std::string& doing);
  protocol::message next_message(const std::string& doing);
  void note(const std::string& text) const;

  const suite_spec* m_spec;
  side m_side;
  const conditions* m_under;
  descriptor m_log;
  std::size_t m_log_start;
  child_process m_child;
  protocol::channel m_channel;
  results::side_round m_state;
  std::optional<results::traced_work> m_trace;
  std::string m_state_name;
  bool m_inside_state = false;
};
}  // namespace photofinish::suites
