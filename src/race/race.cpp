#include "race/race.hpp"

#include "race/lead.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::race {
double race_settings::step_timeout() const {
  return timeout.value_or(std::max(5.0, budget / static_cast<double>(stats::fewest_rounds)));
}

race::race(std::vector<entry> entries, race_settings settings, gpu_guard& guard, round_log* log)
    : m_settings(std::move(settings)),
      m_guard(&guard),
      m_log(log),
      m_random(m_settings.seed),
      m_part{.part = m_settings.shard.value_or(compare::shard{})} {
  for (auto& entered : entries) m_lanes.push_back({.entered = std::move(entered)});
}

void race::note(const std::string& text) {
  if (std::ranges::count(m_notes, text) == 0) m_notes.push_back(text);
}

suites::conditions race::conditions() {
  return {.budget_end = m_started + m_settings.budget,
          .timeout = m_settings.step_timeout(),
          .environment = m_guard->environment(),
          .note = [this](const std::string& text) { note(text); }};
}

std::size_t race::open_states() const {
  std::size_t open = 0;
  for (const auto& current : m_lanes) {
    for (const auto state : current.own_states) open += current.tallies[state].is_open() ? 1 : 0;
  }
  return open;
}

double race::seconds_so_far() const { return m_earlier_seconds + now() - m_started; }

void race::warn_if_budget_is_short(double round_seconds) const {
  const auto needed = stats::rounds_to_call_a_change(m_paired_states);
  const double left = m_started + m_settings.budget - now();
  const auto affordable =
      1 + static_cast<std::size_t>(std::clamp(left / round_seconds, 0.0, 100.0));
  if (affordable >= needed) return;
  progress::warn(formatted(
      "the budget of {} allows about {} of every state, but 'same' needs {} and a change {}. "
      "--budget {:.0f}s would cover that.",
      format_duration(m_settings.budget), counted(affordable, "round"), stats::fewest_rounds,
      needed, std::ceil(1.2 * round_seconds * static_cast<double>(needed))));
}

void race::show_progress() const {
  progress::step(formatted("{}Round {} done, {}: {} still open", m_settings.progress_prefix,
                           m_round + 1, format_duration(now() - m_started),
                           counted(open_states(), "state")));
}

void race::conclude(const std::string& advice) {
  for (auto& current : m_lanes) {
    for (const auto state : current.own_states) {
      auto& tally = current.tallies[state];
      if (!tally.is_open()) continue;
      tally.close(advice);
      m_was_cut_short |= tally.result().status == compare::status::unresolved;
    }
  }
  m_concluded = true;
  m_seconds = seconds_so_far();
}

void race::run(const std::function<void()>& after_each_round) {
  m_started = now();
  try {
    discover();
    take_own_states();
    if (m_log != nullptr) replay(m_log->begin(m_part));
    m_has_begun = true;
    for (; open_states() > 0; ++m_round) {
      const double round_started = now();
      for (auto& current : m_lanes) {
        const double lane_started = now();
        run_lane(current, lead_of(m_round));
        current.seconds += now() - lane_started;
      }
      if (m_round == 0 && open_states() > 0) warn_if_budget_is_short(now() - round_started);
      show_progress();
      m_seconds = seconds_so_far();
      after_each_round();
    }
    conclude("");
  } catch (const suites::out_of_budget&) {
    if (m_round == 0) m_unfinished = "the budget ran out in the first round; raise --budget";
    m_was_cut_short = m_round == 0;
    conclude("raise --budget");
  } catch (const cannot_finish& error) {
    m_unfinished = error.what();
    m_was_cut_short = true;
    conclude("let the race finish");
  }
  progress::clear();
}
}  // namespace photofinish::race
