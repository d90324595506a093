#include "compare/merge.hpp"
#include "compare/state_tally.hpp"
#include "stats/distributions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace photofinish::compare {
namespace {
using engine = std::mt19937_64;

std::vector<listed_state> some_states(engine& random, std::size_t count) {
  std::vector<listed_state> states;
  states.reserve(count);
  for (std::size_t state = 0; state < count; ++state) {
    states.push_back({.suite = std::to_string(random() % 3),
                      .id = {.benchmark = "b",
                             .axes = {{.name = "n", .value = std::to_string(state)},
                                      {.name = "T", .value = std::to_string(random() % 2)}}},
                      .on_both_sides = random() % 4 != 0});
  }
  return states;
}

TEST(Shards, TakeEachStateOnceAndEvenly) {
  engine random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto states = some_states(random, random() % 60);
    const std::size_t count = 1 + random() % 12;
    const roster whole(states);
    std::vector<int> all(count);
    std::vector<int> paired(count);
    for (std::size_t state = 0; state < states.size(); ++state) {
      int takers = 0;
      for (std::size_t index = 1; index <= count; ++index) {
        if (!shard{.index = index, .count = count}.takes(whole.ranks[state])) continue;
        ++takers;
        ++all[index - 1];
        paired[index - 1] += states[state].on_both_sides ? 1 : 0;
      }
      ASSERT_EQ(takers, 1);
    }
    EXPECT_LE(std::ranges::max(all) - std::ranges::min(all), 1);
    EXPECT_LE(std::ranges::max(paired) - std::ranges::min(paired), 1);
  }
}

TEST(Shards, DoNotDependOnTheOrderOfStatesOrAxes) {
  engine random(2);
  auto states = some_states(random, 50);
  const roster before(states);
  std::ranges::reverse(states);
  for (auto& state : states) std::ranges::reverse(state.id.axes);
  roster after(states);
  std::ranges::reverse(after.ranks);
  EXPECT_EQ(after.ranks, before.ranks);
  EXPECT_EQ(after.states_digest, before.states_digest);

  states[7].id.axes[0].value += "0";
  EXPECT_NE(roster(states).states_digest, before.states_digest);
}

TEST(Shards, ShareTheLargestValueOfAnAxis) {
  for (std::size_t index = 1; index <= 4; ++index) {
    const shard part{.index = index, .count = 4};
    EXPECT_EQ(std::ranges::count_if(std::vector<std::size_t>{3, 7, 11, 15},
                                    [&](std::size_t rank) { return part.takes(rank); }),
              1);
  }
}

/// Identical code, of which half of the processes are 3% slower.
state_comparison race_one_state(engine& random, std::size_t judged_among) {
  state_tally tally("s", {.benchmark = "b"}, results::timer_kind::whole_process, 0.01,
                    judged_among);
  std::normal_distribution<double> jitter(1, 0.0003);
  const auto process = [&] {
    return results::side_round{.blocks = {{jitter(random) + (random() % 2 == 0 ? 0.03 : 0)}}};
  };
  while (tally.is_open()) {
    tally.add({.lead = results::both_sides[tally.rounds() % 2],
               .sides = {.base = process(), .target = process()}});
  }
  return tally.result();
}

/// How likely the promised rate makes so many merged races with a false alarm, or more.
double chance_of_the_alarms(std::size_t races, std::size_t states, std::size_t judged_among) {
  engine random(3);
  std::size_t alarms = 0;
  for (std::size_t race = 0; race < races; ++race) {
    std::vector<comparison> shards(states);
    for (std::size_t one = 0; one < states; ++one) {
      shards[one].states = {race_one_state(random, judged_among)};
      shards[one].shard = {.part = {.index = one + 1, .count = states},
                           .race_states = states,
                           .states_digest = "the same",
                           .positions = {one}};
    }
    alarms += std::ranges::any_of(merge(shards).states, &state_comparison::is_change) ? 1 : 0;
  }
  testing::Test::RecordProperty("alarms_among_" + std::to_string(judged_among),
                                std::to_string(alarms));
  return stats::binomial_tail(alarms, races, stats::promised_false_alarm_rate);
}

TEST(Shards, KeepTheErrorRateOnlyByJudgingAmongAllStates) {
  EXPECT_GT(chance_of_the_alarms(500, 12, 12), 0.05);
  EXPECT_LT(chance_of_the_alarms(100, 12, 1), 0.001);
}
}  // namespace
}  // namespace photofinish::compare
