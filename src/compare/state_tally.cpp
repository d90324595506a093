#include "compare/state_tally.hpp"

#include "stats/blocks.hpp"
#include "stats/estimators.hpp"
#include "stats/tail.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <cmath>

namespace photofinish::compare {
namespace {
using results::both_sides;
using results::state_status;

// CUDA's documented resolution, for the rare state whose samples never differ.
constexpr double coarsest_event_step = 0.5e-6;

std::vector<std::vector<double>> samples_by_round(const results::state_run& run) {
  std::vector<std::vector<double>> rounds;
  rounds.reserve(run.rounds.size());
  for (const auto& blocks : run.rounds) rounds.push_back(stats::all_samples(blocks));
  return rounds;
}

std::vector<double> every_sample(const results::state_run& run) {
  return stats::all_samples(samples_by_round(run));
}

/// Running out of time shows a hang only where the other side was far quicker.
bool may_just_be_slow(const results::state_round& round) {
  return std::ranges::any_of(both_sides, [&](side one) {
    const auto& late = round.sides[one];
    const auto& rival = round.sides[other(one)];
    return late && late->timed_out && (!rival || 4 * rival->longest_step > late->longest_step);
  });
}

/// Up to two significant digits.
double rounded_up(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::ceil(value / unit) * unit;
}
}  // namespace

state_tally::state_tally(std::string suite, const results::state_id& id, results::timer_kind timer,
                         double threshold, std::size_t race_states)
    : m_state{.suite = std::move(suite),
              .id = id,
              .metric = {.name = metric_name(timer)},
              .reason = "the race has not got this far",
              .threshold = threshold},
      m_timer(timer),
      m_asked_threshold(threshold),
      m_race_states(race_states) {}

void state_tally::add(const results::state_round& round) {
  per_side<std::optional<results::state_ending>> endings;
  for (const auto one : both_sides) {
    const auto& part = round.sides[one];
    if (!part) continue;
    auto& run = m_runs[one];
    if (!run) run = results::state_run{.id = m_state.id, .timer = m_timer};
    endings[one] = run->ending = part->ending;
    if (!part->ending.digest.empty()) m_digests[one].insert(part->ending.digest);
    if (part->ending.status == state_status::measured && !part->blocks.empty()) {
      run->rounds.push_back(part->blocks);
    }
  }
  const auto& [base, target] = round.sides;
  if (m_state.settle_if_unmeasured(endings) || !base || !target) {
    m_open = false;
    m_state.leaves_race_unfinished = m_state.is_broken() && may_just_be_slow(round);
    return;
  }

  const auto log_ratio = round.interleaved ? stats::paired_log_ratio : stats::median_log_ratio;
  m_state.observations.push_back(
      {.lead = round.lead, .log_ratio = log_ratio(base->blocks, target->blocks)});
  const auto rounds = m_state.observations.size();
  if (!stats::is_look(rounds)) return;
  compare_digests();
  if (m_open) look(rounds);
  if (m_open && rounds == stats::most_rounds) explain_unresolved("");
}

/// Not after every round: base must first show that its own output is steady.
void state_tally::compare_digests() {
  if (m_state.settle_if_outputs_differ(m_digests)) m_open = false;
}

std::vector<double> state_tally::log_ratios(std::size_t rounds) const {
  std::vector<double> ratios(rounds);
  for (std::size_t i = 0; i < rounds; ++i) ratios[i] = m_state.observations[i].log_ratio;
  return ratios;
}

void state_tally::look(std::size_t rounds) {
  const auto samples = every_sample(m_runs.base.value_or(results::state_run{}));
  const double seconds = std::max(stats::median(samples), 1e-9);
  double step = stats::timer_step(samples);
  if (m_timer == results::timer_kind::cuda_events) {
    m_state.threshold = stats::threshold_for_events(m_asked_threshold, seconds);
    if (step == 0) step = coarsest_event_step;
  }
  // A process takes far longer than its clock's step, and has too few samples to show that step.
  m_state.tick = m_timer == results::timer_kind::whole_process ? 0 : step / seconds;

  const auto test =
      stats::judge(log_ratios(rounds),
                   {.states = m_race_states, .threshold = m_state.threshold, .tick = m_state.tick});
  m_latest_test = test;
  m_state.spread = test.spread;
  m_state.tested = change{.delta = std::expm1(test.estimate),
                          .low = std::expm1(test.estimate - test.half_width),
                          .high = std::expm1(test.estimate + test.half_width)};
  if (test.outcome == stats::finding::unresolved) return;
  m_open = false;
  m_state.reason = "";
  m_state.status = status::same;
  if (test.outcome == stats::finding::slower) m_state.status = status::slower;
  if (test.outcome == stats::finding::faster) m_state.status = status::faster;
}

void state_tally::close(const std::string& advice) {
  if (!m_open) return;
  const auto rounds = m_state.observations.size() / 2 * 2;
  if (rounds >= 2) compare_digests();
  if (m_open && rounds >= stats::fewest_rounds) look(rounds);
  if (m_open) explain_unresolved(advice);
}

void state_tally::explain_unresolved(const std::string& advice) {
  m_open = false;
  const auto rounds = counted(m_state.observations.size(), "round");
  if (!m_latest_test) {
    m_state.leaves_race_unfinished = true;
    m_state.reason =
        formatted("only {} of the {} a verdict needs; {}", rounds, stats::fewest_rounds, advice);
    return;
  }
  const auto& test = *m_latest_test;
  const double size = std::abs(test.estimate);
  const double settling = stats::threshold_to_settle(test.spread, m_state.tick);
  const auto or_more_time = advice.empty() ? "" : advice + ", or ";
  if (test.awaits_rank) {
    m_state.leaves_race_unfinished = test.estimate > 0;
    m_state.reason = formatted("looks {}, but {} did not confirm it; {}",
                               test.estimate > 0 ? "slower" : "faster", rounds,
                               advice.empty() ? "race again" : advice);
  } else if (settling > m_state.threshold) {
    m_state.reason =
        formatted("{} ({} between rounds); {}try --threshold {:.2g}",
                  2 * m_state.tick > settling ? "too short for its timer" : "noisy",
                  format_percent(test.spread), or_more_time, rounded_up(settling * 100));
  } else {
    m_state.reason = formatted("too near the {} threshold to tell in {}; {}try --threshold {:.2g}",
                               format_percent(m_state.threshold), rounds, or_more_time,
                               rounded_up((std::max(size, m_state.threshold) + settling) * 100));
  }
}

void state_tally::add_sample_figures(state_comparison& state) const {
  for (const auto one : both_sides) {
    const auto& run = m_runs[one];
    if (!run || run->rounds.empty()) continue;
    const auto samples = every_sample(*run);
    state.value[one] = stats::median(samples);
    if (const double mean = stats::mean(samples); samples.size() > 1 && mean > 0) {
      state.noise[one] = stats::standard_deviation(samples) / mean;
    }
    state.distribution[one] = stats::even_quantiles(samples);
    state.peak_bandwidth = run->ending.peak_bandwidth;
    state.elements[one] = run->ending.elements;
    state.bytes[one] = run->ending.bytes;
  }
}

state_comparison state_tally::result() const {
  state_comparison state = m_state;
  add_sample_figures(state);
  const bool compared = !state.is_broken() && state.status != status::skipped;
  if (!compared || !state.value.base || !state.value.target || !m_runs.base || !m_runs.target) {
    return state;
  }

  const double delta = state.tested
                           ? state.tested->delta
                           : std::expm1(stats::mean(log_ratios(state.observations.size())));
  state.delta = delta;
  // The change is measured pair by pair. The two times keep the medians' level and take its ratio.
  const double base = std::sqrt(*state.value.base * *state.value.target / (1 + delta));
  const double target = base * (1 + delta);
  state.value = {.base = base, .target = target};
  state.check_plausibility(target);
  if (const auto tail = stats::moved_tail(samples_by_round(*m_runs.base),
                                          samples_by_round(*m_runs.target), state.threshold)) {
    state.tail = per_side<double>{.base = tail->base * base, .target = tail->target * target};
    // A tail that goes the way of a reported change is no news.
    if (state.is_change() && (state.tail->target > state.tail->base) == (delta > 0)) {
      state.tail.reset();
    }
  }
  return state;
}

std::string doubt_about(const std::vector<state_comparison>& states) {
  const auto doubtful = std::ranges::find_if(states, &state_comparison::leaves_race_unfinished);
  if (doubtful == states.end()) return "";
  if (doubtful->status == status::failed) {
    return describe(doubtful->id) + " hangs, or needs a longer --timeout";
  }
  return doubtful->was_judged() ? describe(doubtful->id) + " " + doubtful->reason
                                : "the budget is too short to judge; raise --budget";
}

std::string shortfall(const std::vector<state_comparison>& states) {
  if (auto doubt = doubt_about(states); !doubt.empty()) return doubt;
  std::map<std::string, bool> runs_at_all;
  for (const auto& state : states)
    runs_at_all[state.suite] |= !state.failed.base || !state.failed.target;
  for (const auto& [suite, runs] : runs_at_all) {
    if (!runs) return formatted("nothing in suite {} runs on either side", suite);
  }
  if (std::ranges::any_of(states, &state_comparison::was_judged) ||
      std::ranges::any_of(states, &state_comparison::is_regression)) {
    return "";
  }
  return "no state could be compared";
}
}  // namespace photofinish::compare
