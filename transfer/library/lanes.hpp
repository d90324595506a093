#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace photofinish::transfer {
/// Threads that wait for numbered tasks, so that none is started while a clock runs.
class lane_pool {
 public:
  using work = std::function<void(std::size_t lane, std::span<const std::size_t> tasks)>;

  /// A lane takes as many as are waiting, up to `most_at_once`.
  lane_pool(std::size_t count, std::size_t most_at_once, work each);

  void add(std::span<const std::size_t> tasks);

  /// Waits for every task, and gives the first exception since the last call.
  std::exception_ptr drain();

 private:
  void serve(const std::stop_token& stop, std::size_t lane);

  std::size_t m_most_at_once;
  work m_work;
  std::mutex m_mutex;
  std::condition_variable_any m_has_task;
  std::condition_variable m_is_idle;
  std::deque<std::size_t> m_waiting;
  std::size_t m_unfinished = 0;
  std::exception_ptr m_failure;
  std::vector<std::jthread> m_threads;
};
}  // namespace photofinish::transfer
