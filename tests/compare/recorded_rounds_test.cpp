// The false-alarm rate and the power, on races resampled from rounds recorded on real GPUs.
#include "compare/state_tally.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace photofinish::compare {
namespace {
constexpr int resampled_races = 300;

using recorded_round = std::map<std::string, per_side<results::round_samples>>;

/// Base leads in the even rounds. See tests/data/README.md for the format.
std::vector<recorded_round> read_recording(const fs::path& file) {
  std::vector<recorded_round> rounds;
  for (const auto& recorded : json::parse(read_file(file, 16 << 20))) {
    auto& round = rounds.emplace_back();
    for (const auto& state : recorded.at("samples").items()) {
      for (const auto one : results::both_sides) {
        auto& blocks = round[state.key()][one];
        state.value().at(static_cast<int>(one)).get_to(blocks);
        for (auto& block : blocks) {
          for (double& microseconds : block) microseconds *= 1e-6;
        }
      }
    }
  }
  return rounds;
}

std::vector<state_comparison> resampled_race(const std::vector<recorded_round>& recording,
                                             double threshold, std::mt19937_64& random) {
  std::map<std::string, state_tally> tallies;
  for (const auto& [name, samples] : recording.front()) {
    tallies.try_emplace(name, "", results::state_id{.benchmark = name},
                        results::timer_kind::cuda_events, threshold, recording.front().size());
  }
  for (std::size_t round = 0; round < stats::most_rounds; ++round) {
    const auto& drawn = recording[random() % (recording.size() / 2) * 2 + round % 2];
    for (auto& [name, tally] : tallies) {
      if (!tally.is_open()) continue;
      tally.add({.lead = results::both_sides[round % 2],
                 .interleaved = true,
                 .sides = {.base = results::side_round{.blocks = drawn.at(name).base},
                           .target = results::side_round{.blocks = drawn.at(name).target}}});
    }
  }
  std::vector<state_comparison> states;
  states.reserve(tallies.size());
  for (const auto& [name, tally] : tallies) states.push_back(tally.result());
  return states;
}

class RecordedRounds : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "samples" && !fs::exists(SAMPLE_ROUNDS)) GTEST_SKIP() << "no sample rounds";
  }

  static std::vector<recorded_round> recording(const char* name) {
    return read_recording(fs::path(GetParam() == "own" ? OWN_ROUNDS : SAMPLE_ROUNDS) / name);
  }

  /// The share of states of 50 µs or more that end as `slower`.
  static double power(const char* name, double threshold) {
    const auto rounds = recording(name);
    std::mt19937_64 random(2);
    double found = 0;
    double total = 0;
    for (int race = 0; race < resampled_races; ++race) {
      for (const auto& state : resampled_race(rounds, threshold, random)) {
        if (state.value.base < 50e-6) continue;
        total += 1;
        if (state.status == status::slower) found += 1;
      }
    }
    std::cout << found << " of " << total << " found\n";
    return found / total;
  }
};

TEST_P(RecordedRounds, IdenticalCodeEndsAsSameWithoutFalseAlarms) {
  const auto rounds = recording("identical.json");
  std::mt19937_64 random(1);
  int alarms = 0;
  int moved_tails = 0;
  std::size_t same = 0;
  for (int race = 0; race < resampled_races; ++race) {
    const auto states = resampled_race(rounds, 0.01, random);
    if (std::ranges::any_of(states, &state_comparison::is_change)) ++alarms;
    if (std::ranges::any_of(states, [](auto& state) { return state.tail.has_value(); }))
      ++moved_tails;
    same += std::ranges::count(states, status::same, &state_comparison::status);
  }
  std::cout << alarms << " false alarms, " << moved_tails << " tails, " << same << " same\n";
  EXPECT_LE(alarms, resampled_races / 20);
  EXPECT_LE(moved_tails, resampled_races / 20);
  EXPECT_GE(same * 10, 9 * rounds.front().size() * resampled_races);
}

TEST_P(RecordedRounds, TwoPercentIsFound) { EXPECT_GE(power("plus-2-percent.json", 0.01), 0.95); }

TEST_P(RecordedRounds, OnePercentIsFoundAtHalfTheThreshold) {
  EXPECT_GE(power("plus-1-percent.json", 0.005), 0.80);
}

INSTANTIATE_TEST_SUITE_P(Resampled, RecordedRounds, testing::Values("own", "samples"));
}  // namespace
}  // namespace photofinish::compare
