#include "lanes.hpp"

#include <utility>

namespace photofinish::transfer {
lane_pool::lane_pool(std::size_t count, work each) : m_work(std::move(each)) {
  for (std::size_t lane = 0; lane < count; ++lane) {
    m_threads.emplace_back([this, lane](const std::stop_token& stop) { serve(stop, lane); });
  }
}

void lane_pool::add(std::size_t task) {
  {
    const std::scoped_lock lock(m_mutex);
    m_waiting.push_back(task);
    ++m_unfinished;
  }
  m_has_task.notify_one();
}

std::exception_ptr lane_pool::drain() {
  std::unique_lock lock(m_mutex);
  m_is_idle.wait(lock, [&] { return m_unfinished == 0; });
  return std::exchange(m_failure, nullptr);
}

void lane_pool::serve(const std::stop_token& stop, std::size_t lane) {
  std::unique_lock lock(m_mutex);
  while (m_has_task.wait(lock, stop, [&] { return !m_waiting.empty(); })) {
    const auto task = m_waiting.front();
    m_waiting.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      m_work(lane, task);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!m_failure) m_failure = failure;
    if (--m_unfinished == 0) m_is_idle.notify_all();
  }
}
}  // namespace photofinish::transfer
