#include "transfer/report/link_model.hpp"
#include "transfer/measure/crossing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace photofinish::transfer {
namespace {
double longest_of(const std::vector<pipeline_path>& paths, double rate) {
  double longest = 0;
  for (const auto& path : paths) longest = std::max(longest, path.seconds(rate));
  return longest;
}

/// Plays the pipeline through, with a link and a decoder that each take one segment at a time.
double played(const std::vector<sent_segment>& segments, double per_byte, double rate) {
  double arrived = 0;
  double decoded = 0;
  for (const auto& [bytes, ready, coded_bytes] : segments) {
    arrived = std::max(arrived, ready) + static_cast<double>(bytes) / rate;
    decoded = std::max(decoded, arrived) + per_byte * static_cast<double>(coded_bytes);
  }
  return decoded;
}

TEST(TransferLinkModel, TheFewCriticalPathsAreAsLongAsAnyAtEverySpeed) {
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 50; ++attempt) {
    std::vector<pipeline_path> paths(200);
    for (auto& path : paths) {
      const auto bytes = static_cast<double>(random() % 50);
      path = {50 - bytes + static_cast<double>(random() % 10), bytes};
    }
    const auto critical = critical_among(paths);
    EXPECT_LT(critical.size(), 12);
    for (int power = -20; power <= 20; ++power) {
      const double rate = std::pow(1.3, power);
      EXPECT_DOUBLE_EQ(longest_of(critical, rate), longest_of(paths, rate));
    }
  }
}

TEST(TransferLinkModel, ThePathsOfEqualSegmentsGiveThePipelinesTimeInWhateverOrderLanesFinish) {
  std::mt19937 random(1);
  std::uniform_real_distribution share(0.01, 1.0);
  for (std::size_t count = 0; count < 40; ++count) {
    std::vector<sent_segment> segments(count);
    for (auto& segment : segments) segment = {100, 10 * share(random), 200};
    const double each = share(random) / 200;
    const auto paths = critical_paths(segments, each, 1);
    for (const double rate : {1, 100, 300, 1000, 100'000}) {
      EXPECT_NEAR(longest_of(paths, rate), played(segments, each, rate), 1e-9);
    }
  }
}

TEST(TransferLinkModel, SmallAndRawSegmentsAreChargedForOnlyTheirOwnDecoding) {
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::vector<sent_segment> segments(1 + random() % 12);
    for (auto& segment : segments) {
      const std::size_t bytes = 1 + random() % 1000;
      segment = {bytes, 1, random() % 3 * bytes};
    }
    for (const double rate : {1, 100, 300, 1000, 100'000}) {
      EXPECT_NEAR(longest_of(critical_paths(segments, 0.002, 1), rate),
                  played(segments, 0.002, rate), 1e-9);
    }
  }
}

TEST(TransferLinkModel, ASlowLinkWaitsForALateSegmentAndSlowCodecsAreFollowedByTheirLastOne) {
  const std::vector<sent_segment> segments{{1, 1, 16}, {5, 4, 16}, {5, 2, 16}, {5, 4, 16}};
  const link_model model{.raw_bytes = 64,
                         .wire_bytes = 16,
                         .codec_seconds = 8,
                         .overlap_seconds = 8,
                         .last_steps = 4,
                         .paths = {critical_paths(segments, 1.0 / 32, 1)}};
  EXPECT_DOUBLE_EQ(model.seconds(schedule::pipelined, 0.25), 1 + 64 + 0.5);
  EXPECT_DOUBLE_EQ(model.seconds(schedule::pipelined, 1), 4 + 15 + 0.5);
  EXPECT_DOUBLE_EQ(model.seconds(schedule::pipelined, 16), 8 + 0.25);
  // With two lanes on cores of their own, the last segment takes as long as two would.
  EXPECT_DOUBLE_EQ(longest_of(critical_paths(segments, 1.0 / 32, 2), 1), 4 + 15 + 1);
}

TEST(TransferLinkModel, OneDisturbedExchangeDoesNotMoveThePrediction) {
  link_model model{.raw_bytes = 64, .wire_bytes = 16, .codec_seconds = 9, .last_steps = 100};
  for (const double wait : {2, 8, 2, 2, 2}) model.paths.push_back({{wait, 16}});
  EXPECT_DOUBLE_EQ(model.seconds(schedule::pipelined, 1), 18);
}

TEST(TransferLinkModel, CompressingWinsBelowTheBreakEvenAndPacingFindsTheSameSpeed) {
  std::mt19937 random(2);
  std::uniform_real_distribution share(0.05, 0.95);
  for (int attempt = 0; attempt < 200; ++attempt) {
    link_model model{1e9, 1e9 * share(random), share(random), share(random), 1.0 + attempt};
    model.paths = {{{model.codec_seconds / model.last_steps, model.wire_bytes}}};
    const double serial = model.break_even(schedule::serial).value_or(0);
    EXPECT_NEAR(serial * model.codec_seconds / (1e9 - model.wire_bytes), 1, 1e-9);
    const double pipelined = model.break_even(schedule::pipelined).value_or(0);
    EXPECT_GE(pipelined, serial * (1 - 1e-9));
    const auto found = find_crossing(
        pipelined * 3 * share(random) + pipelined / 4,
        [&](double rate) { return 1e9 / rate / model.seconds(schedule::pipelined, rate); });
    EXPECT_NEAR(found.value_or(0) / pipelined, 1, 0.1);
  }
  EXPECT_FALSE((link_model{100, 100, 1, 1}.break_even(schedule::serial)));
  EXPECT_FALSE(find_crossing(1, [](double) { return 2.0; }));
  EXPECT_FALSE(find_crossing(1, [](double) { return std::nullopt; }));
}
}  // namespace
}  // namespace photofinish::transfer
