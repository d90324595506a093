#include "harness/measure/throttle.hpp"

#include "support/format.hpp"

#include <algorithm>

namespace photofinish::harness {
namespace {
constexpr int most_drops_in_a_row = 5;
constexpr int most_drops = 20;
}  // namespace

bool throttle_guard::accepts(const sample& taken, bool has_time_to_retry) {
  if (!taken.sm_clock || *taken.sm_clock >= m_policy.lowest_clock) {
    m_dropped_in_a_row = 0;
    return true;
  }
  const auto finding =
      formatted("The GPU throttled to {:.0f} MHz, under the threshold of {:.0f} MHz",
                *taken.sm_clock / 1e6, m_policy.lowest_clock / 1e6);
  if (!has_time_to_retry || m_dropped_in_a_row == most_drops_in_a_row || m_dropped == most_drops) {
    m_policy.warn(finding +
                  ". Giving up on retries: this state's times include throttled samples. "
                  "--throttle-threshold 0 turns the check off.");
    m_policy.lowest_clock = 0;
    return true;
  }
  ++m_dropped;
  m_delay = ++m_dropped_in_a_row < 4 ? std::max(0.0, m_policy.recovery_delay)
                                     : m_delay + std::min(1.5 * m_delay, 0.5);
  m_policy.warn(formatted("{}. Dropping the sample and resting for {:.3g} s.", finding, m_delay));
  m_policy.sleep(m_delay);
  m_slept += m_delay;
  return false;
}
}  // namespace photofinish::harness
