#include "compare/state_tally.hpp"
#include "compare/calibration.hpp"

#include <gmock/gmock.h>

namespace photofinish::compare {
namespace {
using results::side_round;
using results::state_status;
using testing::HasSubstr;

side_round measured(double seconds) {
  return {.blocks = results::round_samples(4, {seconds - 32e-9, seconds, seconds + 32e-9}),
          .longest_step = 0.1};
}

side_round ended(state_status how, const std::string& why) {
  return {.ending = {.status = how, .reason = why}};
}

side_round timed_out() {
  return {.ending = {.status = state_status::failed}, .timed_out = true, .longest_step = 5};
}

state_tally tally_among(std::size_t states) {
  return {"suite", {.benchmark = "b"}, results::timer_kind::cuda_events, 0.01, states};
}

/// The target swings by `swing` from one pair of rounds to the next.
void run(state_tally& tally, int rounds, double base, double target, double swing = 0) {
  for (int round = 0; round < rounds && tally.is_open(); ++round) {
    const double factor = 1 + (round / 2 % 2 == 0 ? swing : -swing);
    tally.add({.lead = results::both_sides[round % 2],
               .interleaved = true,
               .sides = {.base = measured(base), .target = measured(target * factor)}});
  }
}

state_comparison after(std::optional<side_round> base, std::optional<side_round> target) {
  auto tally = tally_among(1);
  tally.add({.sides = {.base = std::move(base), .target = std::move(target)}});
  EXPECT_FALSE(tally.is_open());
  return tally.result();
}

TEST(StateTally, SettlesSameAtEightRoundsAndAChangeAtSixteen) {
  auto unchanged = tally_among(24);
  run(unchanged, 32, 1e-3, 1e-3);
  EXPECT_EQ(unchanged.result().status, status::same);
  EXPECT_EQ(unchanged.result().observations.size(), 8);

  auto changed = tally_among(24);
  run(changed, 32, 1e-3, 1.03e-3);
  const auto result = changed.result();
  EXPECT_EQ(result.status, status::slower);
  EXPECT_EQ(result.observations.size(), 16);
  EXPECT_NEAR(result.delta.value_or(0), 0.03, 1e-9);
  EXPECT_NEAR(result.value.target.value_or(0), 1.03e-3, 1e-9);
}

TEST(StateTally, IgnoresLessThanAQuarterMicrosecondOfGpuTime) {
  auto tally = tally_among(1);
  run(tally, 32, 4e-6, 4.128e-6);
  EXPECT_EQ(tally.result().status, status::same);
  EXPECT_NEAR(tally.result().threshold, 0.0625, 1e-9);
}

TEST(StateTally, LooksOnceMoreAtTheLastEvenRound) {
  auto tally = tally_among(2);
  run(tally, 11, 1e-3, 1.03e-3);
  EXPECT_TRUE(tally.is_open());
  tally.close("raise --budget");
  EXPECT_EQ(tally.result().status, status::slower);
}

TEST(StateTally, LeavesTheRaceUnfinishedOnlyForASuspectedSlowdown) {
  for (const double target : {1.03e-3, 0.97e-3}) {
    auto tally = tally_among(24);
    run(tally, 12, 1e-3, target);
    tally.close("raise --budget");
    EXPECT_EQ(tally.result().status, status::unresolved);
    EXPECT_EQ(tally.result().leaves_race_unfinished, target > 1e-3);
    EXPECT_THAT(tally.result().reason, HasSubstr("raise --budget"));
  }
}

TEST(StateTally, GivesNoVerdictBeforeEightRounds) {
  auto tally = tally_among(1);
  run(tally, 7, 1e-3, 2e-3);
  tally.close("raise --budget");
  EXPECT_EQ(tally.result().status, status::unresolved);
  EXPECT_TRUE(tally.result().leaves_race_unfinished);
  EXPECT_NEAR(tally.result().delta.value_or(0), 1, 1e-9);
}

TEST(StateTally, NamesAThresholdForANoisyState) {
  auto tally = tally_among(1);
  run(tally, 40, 1e-3, 1e-3, 0.05);
  EXPECT_EQ(tally.result().observations.size(), 32);
  EXPECT_EQ(tally.result().reason, "noisy (5.17% between rounds); try --threshold 4.2");
  EXPECT_FALSE(tally.result().leaves_race_unfinished);
}

TEST(StateTally, CallsAFailureARegressionOnlyOnTheTargetAlone) {
  const auto failure = ended(state_status::failed, "boom");
  EXPECT_TRUE(after(measured(1), failure).is_regression());
  EXPECT_TRUE(after(std::nullopt, failure).is_regression());
  EXPECT_FALSE(after(failure, measured(1)).is_regression());
  EXPECT_FALSE(after(failure, failure).is_regression());
  EXPECT_EQ(after(failure, failure).reason, "on both sides: boom");
  EXPECT_EQ(after(failure, measured(1)).reason, "on base only: boom");
}

TEST(StateTally, TellsAHangFromAStateThatIsMerelySlow) {
  EXPECT_TRUE(after(measured(1), timed_out()).is_regression());
  auto nearly_as_slow = measured(1);
  nearly_as_slow.longest_step = 4;
  EXPECT_FALSE(after(nearly_as_slow, timed_out()).is_regression());
  EXPECT_TRUE(after(nearly_as_slow, timed_out()).leaves_race_unfinished);
  EXPECT_TRUE(after(timed_out(), timed_out()).leaves_race_unfinished);
}

TEST(StateTally, KeepsStatesThatOneSideLacksOrSkips) {
  EXPECT_EQ(after(measured(1), std::nullopt).status, status::only_base);
  EXPECT_EQ(after(std::nullopt, measured(1)).value.target, 1);
  EXPECT_EQ(after(measured(1), ended(state_status::skipped, "too big")).reason,
            "on target only: too big");
}

TEST(Calibration, CountsRacesWithAFalseAlarm) {
  std::vector<comparison> races;
  for (const double target : {1e-3, 1.05e-3, 0.95e-3, 1e-3}) {
    auto tally = tally_among(1);
    run(tally, 32, 1e-3, target, 0.002);
    races.push_back({.states = {tally.result()}});
  }
  const auto result = calibrate(races);
  EXPECT_EQ(result.races_with_false_alarm, 2);
  EXPECT_EQ(result.share_same, 0.5);
  EXPECT_FALSE(result.is_trustworthy());
  EXPECT_NEAR(result.median_state().smallest_change, 0.0018, 0.0001);
}
}  // namespace
}  // namespace photofinish::compare
