// The false-alarm promise and the test's power, on seeded races with hostile noise.
#include "stats/blocks.hpp"
#include "stats/distributions.hpp"
#include "stats/sequential_test.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace photofinish::stats {
namespace {
using engine = std::mt19937_64;

/// One round's observation of identical code.
using noise_model = double (*)(engine&, bool base_leads);

double gaussian(engine& random, double deviation) {
  return std::normal_distribution<double>(0, deviation)(random);
}

double level(engine& random) { return (random() & 1U) == 0 ? 0 : 0.03; }

double lead_effect(engine& random, bool base_leads) {
  return gaussian(random, 0.01) + (base_leads ? 0.01 : -0.01);
}

double heavy_tails(engine& random, bool /*base_leads*/) {
  return 0.005 * std::student_t_distribution<double>(2)(random);
}

double two_levels_in_either_side(engine& random, bool /*base_leads*/) {
  const double base = level(random);
  return level(random) - base + gaussian(random, 0.0003);
}

double two_levels_in_the_follower(engine& random, bool base_leads) {
  return (base_leads ? 1 : -1) * level(random) + gaussian(random, 0.0003);
}

/// Built from samples: clocks that ramp and wander within the round, and rare long stalls.
double drift(engine& random, bool base_leads) {
  std::vector<block> base;
  std::vector<block> target;
  double speed = 1 + gaussian(random, 0.03);
  for (int turn = 0; turn < 8; ++turn) {
    auto& samples = (is_leads_turn(turn) == base_leads ? base : target).emplace_back();
    speed += 0.005 + gaussian(random, 0.003);
    for (int sample = 0; sample < 5; ++sample) samples.push_back(random() % 50 == 0 ? 3 : speed);
  }
  return paired_log_ratio(base, target);
}

struct ending {
  finding outcome = finding::unresolved;
  bool was_ever_suspect = false;
};

ending race_one_state(engine& random, noise_model noise, double effect, std::size_t states) {
  std::vector<double> observations;
  ending result;
  for (const auto look : looks) {
    while (observations.size() < look) {
      observations.push_back(effect + noise(random, observations.size() % 2 == 0));
    }
    const auto test = judge(observations, {.states = states, .threshold = 0.01});
    result.outcome = test.outcome;
    result.was_ever_suspect = result.was_ever_suspect || test.awaits_rank;
    if (test.outcome != finding::unresolved) break;
  }
  return result;
}

std::size_t races_with(const std::function<bool(ending)>& alarm, noise_model noise,
                       std::size_t states, std::size_t races) {
  engine random(states);
  std::size_t alarms = 0;
  for (std::size_t race = 0; race < races; ++race) {
    for (std::size_t state = 0; state < states; ++state) {
      if (alarm(race_one_state(random, noise, 0, states))) {
        ++alarms;
        break;
      }
    }
  }
  return alarms;
}

bool is_change(ending end) {
  return end.outcome == finding::slower || end.outcome == finding::faster;
}

struct scenario {
  const char* name;
  noise_model noise;

  friend std::ostream& operator<<(std::ostream& out, const scenario& self) {
    return out << self.name;
  }
};

class IdenticalCode : public testing::TestWithParam<std::tuple<scenario, std::size_t>> {};

TEST_P(IdenticalCode, ReportsAChangeInAtMostOneRaceInTwenty) {
  const auto [model, states] = GetParam();
  const std::size_t races = std::clamp<std::size_t>(200'000 / states, 60, 4000);
  const auto alarms = races_with(is_change, model.noise, states, races);
  std::cout << alarms << " false alarms in " << races << " races\n";
  EXPECT_GT(binomial_tail(alarms, races, promised_false_alarm_rate), 0.01);
}

INSTANTIATE_TEST_SUITE_P(
    Simulated, IdenticalCode,
    testing::Combine(testing::Values(scenario{"lead_effect", lead_effect},
                                     scenario{"heavy_tails", heavy_tails}, scenario{"drift", drift},
                                     scenario{"two_levels", two_levels_in_either_side},
                                     scenario{"two_levels_following", two_levels_in_the_follower}),
                     testing::Values(1, 6, 24, 321, 10'000)));

TEST(Simulated, TwoLevelOffsetsWouldBreakThePromiseWithoutTheRankCondition) {
  const auto without_rank = [](ending end) { return end.was_ever_suspect; };
  EXPECT_GT(races_with(without_rank, two_levels_in_the_follower, 321, 100), 50);
}

TEST(Simulated, AFivePercentSlowdownIsFoundAndNeverCalledSame) {
  engine random(5);
  for (const noise_model noise : {lead_effect, heavy_tails, drift, two_levels_in_the_follower}) {
    for (const std::size_t states : {24, 10'000}) {
      int found = 0;
      for (int trial = 0; trial < 1000; ++trial) {
        const auto outcome = race_one_state(random, noise, 0.05, states).outcome;
        ASSERT_NE(outcome, finding::same);
        if (outcome == finding::slower) ++found;
      }
      EXPECT_GE(found, 950) << states;
    }
  }
}

TEST(Simulated, TheSmallestResolvableChangeIsFoundNineteenTimesInTwenty) {
  engine random(9);
  const noise_model noise = [](engine& from, bool) { return gaussian(from, 0.03); };
  const double change = smallest_resolvable_change(0.03, {.states = 24, .threshold = 0.01});
  int found = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    if (race_one_state(random, noise, change, 24).outcome == finding::slower) ++found;
  }
  EXPECT_NEAR(found, 1900, 50);
}
}  // namespace
}  // namespace photofinish::stats
