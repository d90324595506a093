#include "stats/blocks.hpp"
#include "stats/calibration.hpp"
#include "stats/distributions.hpp"
#include "stats/estimators.hpp"
#include "stats/sequential_test.hpp"
#include "stats/tail.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace photofinish::stats {
namespace {
using numbers = std::vector<double>;

/// `effect` plus the lead's own effect, with a little scatter.
numbers rounds_of(std::size_t count, double effect, double lead_effect = 0, double scatter = 1e-4) {
  numbers observations;
  for (std::size_t round = 0; round < count; ++round) {
    observations.push_back(effect + (round % 2 == 0 ? lead_effect : -lead_effect) +
                           (round / 2 % 2 == 0 ? scatter : -scatter));
  }
  return observations;
}

TEST(Estimators, MatchWorkedExamples) {
  EXPECT_DOUBLE_EQ(trimmed_mean(numbers{100, 1, 2, 3, 0}), 2);
  EXPECT_DOUBLE_EQ(trimmed_mean(numbers{9, 1, 2}), 2);
  EXPECT_DOUBLE_EQ(trimmed_mean(numbers{7}), 7);
  EXPECT_DOUBLE_EQ(median(numbers{4, 1, 3, 2}), 2.5);
  const numbers values{2, 4, 4, 4, 5, 5, 7, 9};
  running_moments moments;
  for (const double value : values) moments.add(value);
  EXPECT_DOUBLE_EQ(standard_deviation(values), std::sqrt(32.0 / 7));
  EXPECT_DOUBLE_EQ(moments.standard_deviation(), std::sqrt(32.0 / 7));
}

TEST(Distributions, MatchPublishedTables) {
  EXPECT_NEAR(upper_t_quantile(0.01, 6), 3.143, 1e-3);
  EXPECT_NEAR(upper_t_quantile(0.005, 30), 2.750, 1e-3);
  EXPECT_NEAR(binomial_tail(2, 20, 0.05), 0.2642, 1e-4);
}

TEST(RankTest, AgreesWithCountingEveryOrdering) {
  constexpr unsigned size = 5;
  std::vector<std::pair<int, double>> cases;
  for (unsigned mask = 0; mask < 1U << (2 * size); ++mask) {
    if (std::popcount(mask) != size) continue;
    numbers high;
    numbers low;
    int inversions = 0;
    for (unsigned place = 0; place < 2 * size; ++place) {
      const bool is_high = (mask >> place & 1U) != 0;
      (is_high ? high : low).push_back(place);
      if (!is_high) inversions += static_cast<int>(high.size());
    }
    cases.emplace_back(inversions, rank_p_value(high, low));
  }
  for (const auto& one : cases) {
    const auto as_extreme =
        std::ranges::count_if(cases, [&](const auto& other) { return other.first <= one.first; });
    EXPECT_DOUBLE_EQ(one.second, std::min(1.0, 2.0 * static_cast<double>(as_extreme) / 252));
  }
}

TEST(RankTest, CountsTiesAgainstAChange) {
  EXPECT_DOUBLE_EQ(rank_p_value(numbers{1, 1, 1, 1}, numbers{1, 1, 1, 1}), 1);
  EXPECT_DOUBLE_EQ(rank_p_value(numbers{1, 2, 2, 2}, numbers{0, 0, 0, 1}), 4.0 / 70);
}

TEST(Blocks, GoABBAABBA) {
  std::string order;
  for (int turn = 0; turn < 8; ++turn) order += is_leads_turn(turn) ? 'A' : 'B';
  EXPECT_EQ(order, "ABBAABBA");
}

TEST(Blocks, ShrinkForSlowStatesAndGrowForShortOnes) {
  EXPECT_EQ(plan_blocks(50e-6), (block_plan{4, 1, 15}));
  EXPECT_EQ(plan_blocks(3e-3), (block_plan{4, 1, 5}));
  EXPECT_EQ(plan_blocks(0.05), (block_plan{4, 1, 1}));
  EXPECT_EQ(plan_blocks(10), (block_plan{2, 0, 1}));
  EXPECT_EQ(plan_process_runs(10), (block_plan{1, 0, 1}));
}

TEST(Blocks, ShrinkWhenBothSidesAreLongAndSteady) {
  const block_plan usual{4, 1, 5};
  const block steady{1, 1, 1, 1, 1.001};
  EXPECT_EQ(replan_blocks(usual, steady, steady).kept, 3);
  EXPECT_EQ(replan_blocks(usual, steady, {1, 1, 1, 1, 1.01}), usual);
  EXPECT_EQ(replan_blocks(usual, block(5, 1e-5), block(5, 1e-5)), usual);
  EXPECT_EQ(replan_blocks(usual, steady, {}), usual);
}

TEST(Blocks, GiveOneObservationThatIgnoresADisturbedPair) {
  const std::vector<block> base{{1, 1, 9}, {2, 2, 2}, {3, 3, 3}, {4, 4, 4}};
  const std::vector<block> target{{1.1, 1.1, 0}, {2.2, 2.2, 2.2}, {30, 30, 30}, {4.4, 4.4, 4.4}};
  EXPECT_NEAR(paired_log_ratio(base, target), std::log(1.1), 1e-12);
  EXPECT_NEAR(median_log_ratio(base, target), std::log(3.3 / 3), 1e-12);
  EXPECT_NEAR(timer_step(numbers{4.512e-6, 4.48e-6, 4.704e-6, 4.48e-6}), 32e-9, 1e-15);
}

TEST(SequentialTest, NeedsMoreRoundsForAChangeAmongMoreStates) {
  for (const auto& [states, rounds] : std::vector<std::pair<std::size_t, std::size_t>>{
           {1, 8}, {2, 12}, {23, 12}, {24, 16}, {321, 16}, {322, 24}, {67'000, 24}, {68'000, 32}}) {
    EXPECT_EQ(rounds_to_call_a_change(states), rounds) << states;
  }
  const test_settings settings{.states = 24, .threshold = 0.01};
  const auto early = judge(rounds_of(12, 0.02), settings);
  EXPECT_EQ(early.outcome, finding::unresolved);
  EXPECT_TRUE(early.awaits_rank);
  EXPECT_EQ(judge(rounds_of(16, 0.02), settings).outcome, finding::slower);
  EXPECT_EQ(judge(rounds_of(16, -0.02), settings).outcome, finding::faster);
}

TEST(SequentialTest, ShowsTheIntervalThatItsVerdictUsed) {
  const test_settings settings{.states = 1, .threshold = 0.01, .tick = 0.001};
  const double error = 0.0005 / std::sqrt(8.0);
  EXPECT_NEAR(judge(rounds_of(8, 0.02), settings).half_width, 3.707 * error, 1e-6);
  EXPECT_NEAR(judge(rounds_of(8, 0), settings).half_width, 3.143 * error + 0.001, 1e-6);
}

TEST(SequentialTest, IsNotFooledByTheLeadsOwnEffect) {
  EXPECT_EQ(judge(rounds_of(8, 0, 0.05), {.states = 1, .threshold = 0.01}).outcome, finding::same);
  EXPECT_EQ(judge(rounds_of(8, 0.02, 0.05), {.states = 1, .threshold = 0.01}).outcome,
            finding::slower);
}

TEST(SequentialTest, NeverCallsNoiseOrACoarseTimerSame) {
  EXPECT_EQ(judge(rounds_of(32, 0, 0, 0.05), {.states = 1, .threshold = 0.01}).outcome,
            finding::unresolved);
  EXPECT_EQ(judge(rounds_of(32, 0), {.states = 1, .threshold = 0.01, .tick = 0.01}).outcome,
            finding::unresolved);
}

TEST(Tails, AreReportedWhenAFewSamplesGetMuchSlower) {
  const std::vector<numbers> steady(8, numbers(20, 1.0));
  auto stuttering = steady;
  for (auto& round : stuttering) round[3] = 2;
  EXPECT_DOUBLE_EQ(moved_tail(steady, stuttering, 0.01).value_or(tail_ratios{}).target, 2);

  auto one_bad_round = steady;
  std::fill_n(one_bad_round[0].begin(), 8, 2);
  EXPECT_FALSE(moved_tail(steady, one_bad_round, 0.01));
  EXPECT_FALSE(moved_tail(stuttering, stuttering, 0.01));
}

TEST(Calibration, TellsDependentRoundsFromIndependentOnes) {
  std::mt19937_64 random(7);
  std::normal_distribution<double> normal;
  const auto correlation_with = [&](double memory) {
    std::vector<numbers> series(100);
    for (auto& observations : series) {
      double value = 0;
      for (int round = 0; round < 16; ++round) {
        value = memory * value + normal(random);
        observations.push_back(value + (round % 2 == 0 ? 5 : -5));
      }
    }
    return lag_one_correlation(series);
  };
  EXPECT_NEAR(correlation_with(0).value, 0, 0.06);
  EXPECT_TRUE(correlation_with(0.5).is_clearly_positive());
  EXPECT_FALSE(breaks_the_promise(1, 10));
  EXPECT_TRUE(breaks_the_promise(3, 10));
}
}  // namespace
}  // namespace photofinish::stats
