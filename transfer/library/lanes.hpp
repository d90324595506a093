#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace photofinish::transfer {
/// Threads that wait for numbered tasks, so that none is started while a clock runs.
class lane_pool {
 public:
  using work = std::function<void(std::size_t lane, std::size_t task)>;

  lane_pool(std::size_t count, work each);

  void add(std::size_t task);

  /// Waits for every task, and gives the first exception since the last call.
  std::exception_ptr drain();

 private:
  void serve(const std::stop_token& stop, std::size_t lane);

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
