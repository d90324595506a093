#include "lanes.hpp"

#include <algorithm>
#include <utility>

namespace photofinish::transfer {
lane_pool::lane_pool(std::size_t count, std::size_t most_at_once, work each)
    : m_most_at_once(most_at_once), m_work(std::move(each)) {
  for (std::size_t lane = 0; lane < count; ++lane) {
    m_threads.emplace_back([this, lane](const std::stop_token& stop) { serve(stop, lane); });
  }
}

void lane_pool::add(std::span<const std::size_t> tasks) {
  {
    const std::scoped_lock lock(m_mutex);
    m_waiting.insert(m_waiting.end(), tasks.begin(), tasks.end());
    m_unfinished += tasks.size();
  }
  for (auto woken = std::min(tasks.size(), m_threads.size()); woken > 0; --woken) {
    m_has_task.notify_one();
  }
}

std::exception_ptr lane_pool::drain() {
  std::unique_lock lock(m_mutex);
  m_is_idle.wait(lock, [&] { return m_unfinished == 0; });
  return std::exchange(m_failure, nullptr);
}

void lane_pool::serve(const std::stop_token& stop, std::size_t lane) {
  std::vector<std::size_t> tasks;
  tasks.reserve(m_most_at_once);
  std::unique_lock lock(m_mutex);
  while (m_has_task.wait(lock, stop, [&] { return !m_waiting.empty(); })) {
    tasks.clear();
    for (; !m_waiting.empty() && tasks.size() < m_most_at_once; m_waiting.pop_front()) {
      tasks.push_back(m_waiting.front());
    }
    lock.unlock();
    std::exception_ptr failure;
    try {
      m_work(lane, tasks);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!m_failure) m_failure = failure;
    m_unfinished -= tasks.size();
    if (m_unfinished == 0) m_is_idle.notify_all();
  }
}
}  // namespace photofinish::transfer
