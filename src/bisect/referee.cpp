#include "bisect/referee.hpp"

#include "bisect/followed_state.hpp"
#include "report/phrases.hpp"

namespace photofinish::bisect {
namespace {
constexpr int most_races_per_step = 3;

/// Empty unless the commit is to blame for there being no verdict.
std::string fault_in(const compare::state_comparison& state) {
  const bool is_unmeasured = state.status != compare::status::unresolved && !state.was_judged();
  if (!state.is_broken() && !is_unmeasured) return "";
  return report::status_phrase(state.status) + (state.reason.empty() ? "" : ": " + state.reason);
}
}  // namespace

referee::referee(track& course, ab::request racing, results::state_id state, std::vector<step>& log)
    : m_track(&course), m_racing(std::move(racing)), m_state(std::move(state)), m_log(&log) {}

step referee::judge_against(const estimate& whole, purpose why, const commit& base,
                            const commit& target) {
  return take({.purpose = why, .base = base.sha, .target = target}, whole.value,
              [&](step& taken, const estimate& change) {
                taken.finding = judge(change, whole, culprit_margin);
                return taken.finding != finding::unsure;
              });
}

step referee::repeat(const compare::state_comparison& seen, const commit& good, const commit& bad) {
  const double size = std::log1p(seen.delta.value_or(0));
  return take({.purpose = purpose::ends, .base = good.sha, .target = bad}, size,
              [&](step& taken, const estimate& change) {
                const double repeated = size > 0 ? change.value : -change.value;
                const bool is_clear = repeated > std::max(change.half_width, seen.threshold / 2);
                taken.finding = is_clear ? finding::changed : finding::unsure;
                return change.half_width < culprit_margin * repeated;
              });
}

step referee::take(step taken, double expected_change, const ruling& rule) {
  auto asked = m_racing;
  // A race then ends about when it can tell the two ends apart, be the change small or large.
  asked.race.threshold = std::min(culprit_margin * std::abs(expected_change), 0.5);
  std::vector<double> log_ratios;
  for (int race = 0; race < most_races_per_step; ++race) {
    try {
      add_race(taken, asked, log_ratios);
    } catch (const unfit_commit& error) {
      progress::say(error.what());
      const std::string cause = error.what();
      taken.reason = cause.substr(0, cause.find(". The end of "));
      taken.folder = error.folder;
    } catch (const bad_input& error) {
      taken.reason = error.what();
    }
    if (!taken.reason.empty() || !taken.change) {
      taken.finding = finding::skipped;
      taken.change.reset();
      break;
    }
    if (rule(taken, *taken.change)) break;
  }
  progress::say(describe(taken));
  return m_log->emplace_back(std::move(taken));
}

/// Adds one race's rounds, or says why the commit cannot be judged.
void referee::add_race(step& taken, const ab::request& asked, std::vector<double>& log_ratios) {
  m_last_race = m_track->race(asked, {.base = taken.base, .target = taken.target.sha});
  taken.folder = m_last_race.folder;
  const auto* state = state_in(m_last_race, m_state);
  if (state != nullptr) taken.reason = fault_in(*state);
  if (!taken.reason.empty()) return;
  if (state == nullptr || !state->was_judged()) {
    const auto& cause = m_last_race.unfinished;
    throw cannot_finish(cause.empty() ? "the state was not raced" : cause);
  }
  // An even number, so that the lead goes on alternating.
  for (std::size_t round = 0; round < state->observations.size() / 2 * 2; ++round) {
    log_ratios.push_back(state->observations[round].log_ratio);
  }
  taken.rounds = log_ratios.size();
  taken.change = estimate::of(log_ratios, state->tick);
}
}  // namespace photofinish::bisect
