#pragma once

#include <array>
#include <cstddef>
#include <span>

/// The paired sequential test. docs/statistics.md explains it. Change a constant only with a
/// simulation and a real self-race that show the false-alarm promise still holds.
namespace photofinish::stats {
inline constexpr double promised_false_alarm_rate = 0.05;
inline constexpr std::array<std::size_t, 5> looks{8, 12, 16, 24, 32};
inline constexpr std::size_t fewest_rounds = looks.front();
inline constexpr std::size_t most_rounds = looks.back();

bool is_look(std::size_t rounds);

struct test_settings {
  std::size_t states;  // in the whole race
  double threshold;    // as a fraction of the state's time, like the tick
  double tick = 0;
};

enum class finding { slower, faster, same, unresolved };

/// The estimate, its spread and its interval are log ratios of target over base.
struct test_result {
  finding outcome;
  double estimate;
  double spread;
  double half_width;  // of the interval that the outcome used
  bool awaits_rank;   // clear and large enough for a change, but the rank condition is not met
};

/// `observations` has one log ratio per round, with the lead alternating. Its size is even and at
/// least `fewest_rounds`.
test_result judge(std::span<const double> observations, const test_settings& settings);

/// The observations' standard deviation, pooled within each lead.
double spread_within_lead(std::span<const double> observations);

/// The first look at which a change can be called, among this many states.
std::size_t rounds_to_call_a_change(std::size_t states);

/// CUDA events cannot tell apart less than 0.25 µs from one process to the next.
double threshold_for_events(double threshold, double seconds);

/// The threshold at which an unchanged state this noisy would end as `same`.
double threshold_to_settle(double spread, double tick);

/// The change that is called 95% of the time by the last look, given a threshold below it.
double smallest_resolvable_change(double spread, const test_settings& settings);
}  // namespace photofinish::stats
