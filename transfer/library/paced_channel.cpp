#include "clock.hpp"

#include <photofinish/transfer/channel.hpp>

#include <algorithm>
#include <deque>
#include <limits>
#include <stdexcept>

namespace photofinish::transfer {
namespace {
class paced_channel final : public channel {
 public:
  paced_channel(channel& inner, double bytes_per_second)
      : m_inner(&inner), m_rate(bytes_per_second) {}

  /// The real link may be late, as a copy within a busy GPU is. That must not idle the paced one.
  std::size_t send_window() const override { return std::numeric_limits<std::size_t>::max(); }

  void reserve(std::size_t bytes) override { m_inner->reserve(bytes); }

  void start_send(const void* data, std::size_t bytes) override {
    // An idle link earns no credit, as a real one does not.
    m_busy_until = std::max(m_busy_until, steady_seconds()) + static_cast<double>(bytes) / m_rate;
    m_held.push_back({data, bytes, m_busy_until});
  }

  bool finish_send() override {
    for (; may_release(); m_held.pop_front()) {
      m_inner->start_send(m_held.front().data, m_held.front().bytes);
      ++m_released;
    }
    if (m_released == 0 || !m_inner->finish_send()) return false;
    --m_released;
    return true;
  }

  void start_receive(void* data, std::size_t capacity) override {
    m_inner->start_receive(data, capacity);
  }

  std::optional<std::size_t> finish_receive() override { return m_inner->finish_receive(); }

 private:
  bool may_release() const {
    return !m_held.empty() && m_held.front().due <= steady_seconds() &&
           m_released < m_inner->send_window();
  }

  struct held_message {
    const void* data;
    std::size_t bytes;
    double due;  // when its last byte would have crossed
  };

  channel* m_inner;
  double m_rate;
  double m_busy_until = 0;
  std::deque<held_message> m_held;
  std::size_t m_released = 0;
};
}  // namespace

std::unique_ptr<channel> paced(channel& inner, double bytes_per_second) {
  if (!(bytes_per_second > 0)) throw std::invalid_argument("a link's rate must be above 0");
  return std::make_unique<paced_channel>(inner, bytes_per_second);
}
}  // namespace photofinish::transfer
