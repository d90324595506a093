#pragma once

#include "suites/linked_process.hpp"
#include "tuner/worker/orders.hpp"

namespace photofinish::tuner {
/// One look at one program. A linked program's start and end come in steps, so that those of
/// several can overlap; for any other, all but `measure` do nothing.
class attempt {
 public:
  using note_taker = std::function<void(const std::string&)>;

  attempt(look_order ordered, note_taker note);
  attempt(const attempt&) = delete;
  attempt& operator=(const attempt&) = delete;

  const look_order& ordered() const { return m_order; }
  const look& result() const { return m_look; }
  bool is_done() const;

  /// None of these three touches the GPU, and each does its work once.
  void launch(const environment_changes& environment);
  void ask_to_load_driver();
  void await_driver();

  void ask_for_context();
  void await_context();

  /// If it is not done afterwards, it needs a fresh process for the rest of its cells.
  void measure();

  void ask_to_quit();
  void await_exit();

  /// Ends its process, and forgets what it measured.
  void start_over();

 private:
  enum class stage { launched, loading_driver, has_driver };

  bool is_first_crash();
  void step(const std::function<void(suites::linked_process&)>& work);
  void measure_linked();
  void measure_through_suite();
  results::side_round time_cell(const cell_order& cell, std::size_t position);
  void take(const cell_order& cell, const results::side_round& round);
  void drop_rest_of(const std::string& group);

  look_order m_order;
  suites::suite_spec m_spec;
  suites::conditions m_under;
  std::unique_ptr<suites::linked_process> m_process;
  stage m_stage = stage::launched;
  std::vector<results::state_id> m_states;
  bool m_has_crashed = false;
  look m_look;
  /// By group: the sum, over its cells so far, of ln(best sample / bar).
  std::map<std::string, double> m_lag;
};
}  // namespace photofinish::tuner
