#pragma once

#include "tuner/session.hpp"
#include "tuner/tuning.hpp"

#include <deque>

namespace photofinish::tuner {
/// One group's way through the confirmation.
class nominees {
 public:
  nominees(const session& context, const scoreboard& board, const group& one);

  const group& subject() const { return *m_group; }
  /// Null once the group is settled.
  const standing* next() const { return m_waiting.empty() ? nullptr : &m_waiting.front(); }
  bool is_confirmed() const { return m_result.status() == group_status::confirmed; }
  /// Whether its cells would run by the entry of another key.
  bool relies_on_fallback() const { return m_lacks_entry && next() == nullptr && !is_confirmed(); }
  const group_result& result() const { return m_result; }

  /// Of the race of `next`.
  void take(const verdict& raced);
  /// Settles it without another race.
  void close(const std::string& why);
  /// Overturns a confirmation.
  void refuse(const std::string& why);

 private:
  const group* m_group;
  bool m_has_header;
  bool m_lacks_entry;
  std::optional<variant> m_fallback;  // the values that it has for want of an entry
  std::deque<standing> m_waiting;
  group_result m_result;
};
}  // namespace photofinish::tuner
