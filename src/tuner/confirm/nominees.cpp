#include "tuner/confirm/nominees.hpp"

#include "support/format.hpp"
#include "tuner/worker/judging.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
constexpr std::size_t most_nominees = 3;
// The search's noise does not make up a gain this large.
constexpr double unmistakable_speedup = 1.05;
}  // namespace

nominees::nominees(const session& context, const scoreboard& board, const group& one)
    : m_group(&one), m_has_header(context.header.has_value()), m_result{.group = one} {
  const auto entry = context.header ? context.header->find(one.key) : std::nullopt;
  m_lacks_entry = m_has_header && !entry;
  if (entry) m_result.before = entry->values;
  if (m_lacks_entry) m_fallback = context.header->starting_point(one.key);

  auto ranked = board.ranking(one);
  if (ranked.empty()) return;
  const double least_mean = m_lacks_entry ? 1 : 1 + least_gain;
  const auto is_gain = [&](const standing& it) {
    if (it.values == m_fallback) return it.mean >= 1 - most_mean_loss;
    return it.mean >= least_mean && it.values != m_result.before;
  };
  const auto is_safe_gain = [&](const standing& it) {
    return is_gain(it) && it.is_within_tolerance();
  };
  for (const auto& it : ranked) {
    if (it.values == m_result.before || m_waiting.size() == most_nominees) break;
    // A runner-up must be worth another race.
    if (!m_waiting.empty() && it.mean < 1 + least_gain) continue;
    if (is_safe_gain(it)) m_waiting.push_back(it);
  }
  if (!m_waiting.empty()) return;
  // One look at a cell is too little to refuse it on.
  if (const auto best = std::ranges::max(ranked, {}, &standing::mean); is_gain(best)) {
    m_waiting.push_back(best);
  } else {
    m_result.candidates.push_back({.searched = best,
                                   .status = group_status::kept,
                                   .cause = "no variant beats the current policy"});
  }
}

void nominees::take(const verdict& raced) {
  candidate judged{.searched = m_waiting.front(),
                   .cause = raced.cause,
                   .cells = raced.cells,
                   .rounds = raced.rounds};
  m_waiting.pop_front();
  switch (raced.finding) {
    case finding::faster:
      judged.status = group_status::confirmed;
      break;
    case finding::refused:
      judged.status = group_status::refused;
      break;
    case finding::undecided:
      break;
    case finding::slower:
      judged.status = group_status::kept;
      break;
    case finding::no_worse:
      judged.status = group_status::kept;
      if (m_has_header && judged.searched.mean >= unmistakable_speedup) {
        judged.cause = formatted(
            "the race found none of the search's {:.3f}x. Does base take its policy from this "
            "entry?",
            judged.searched.mean);
      } else if (m_lacks_entry) {
        judged.status = group_status::confirmed;
      } else {
        judged.cause = "the race found no gain";
      }
  }
  // The fallback's own values can only seem slower.
  if (judged.status == group_status::confirmed && judged.mean_speedup() < 1 &&
      judged.searched.values != m_fallback) {
    judged.status = group_status::kept;
    judged.cause = "the race found no gain";
  }
  if (judged.status != group_status::refused) m_waiting.clear();
  auto& all = m_result.candidates;
  all.insert(judged.status == group_status::confirmed ? all.begin() : all.end(), judged);
}

void nominees::close(const std::string& why) {
  if (m_result.candidates.empty() && next() != nullptr) take({.cause = why});
  m_waiting.clear();
}

void nominees::refuse(const std::string& why) {
  if (!is_confirmed()) return;
  m_result.candidates.front().status = group_status::refused;
  m_result.candidates.front().cause = why;
}
}  // namespace photofinish::tuner
