#include "transfer/measure/candidates.hpp"
#include "transfer/report/phrases.hpp"

#include <gmock/gmock.h>

#include <random>

namespace photofinish::transfer {
namespace {
/// One rank sends 1 GB, as 0.25 GB. Raw takes a second, and so does every other phase but the
/// pipeline, with a noise of `spread`.
findings job_with(const std::vector<double>& pipeline_seconds, double spread, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::lognormal_distribution noise(0.0, spread);
  findings found{.ranks = {{.counts = {.raw_bytes = 1'000'000'000}}}, .runs = 5};
  for (const double seconds : pipeline_seconds) {
    rank_trial own{.runs = std::vector<run_times>(5), .wire_bytes = 250'000'000, .segments = 100};
    for (auto& run : own.runs) {
      for (auto& each : run.seconds) each = noise(random);
      run[phase::pipelined] *= seconds;
    }
    found.trials.push_back(
        {.tried = {algorithm::lz4, 1024 * (found.trials.size() + 1)}, .ranks = {own}});
  }
  return found;
}

TEST(TransferAnswer, NamesTheWinnerItsMarginAndTheBreakEvenSpeeds) {
  EXPECT_THAT(
      answer_in_words(job_with({0.8, 0.5, 2}, 1e-9)),
      testing::ElementsAre(
          "Compress, on this link: lz4 with 2 KiB chunks, pipelined, is 2.00× as fast as "
          "raw (95% interval 2.00×–2.00×).",
          "Next is lz4 with 1 KiB chunks, pipelined, at 1.25×.",
          testing::EndsWith("pays below 988 MB/s (7.90 Gbit/s) pipelined, and 375 MB/s serial.")));
  EXPECT_EQ(verdict_of(job_with({1.5, 2}, 0.01)), verdict::send_raw);
  EXPECT_EQ(verdict_of(job_with({0.98}, 0.2)), verdict::unresolved);
}

TEST(TransferAnswer, ASureWinIsNotHiddenByAFasterCodecWhoseRunsScatter) {
  auto found = job_with({0.6, 0.5}, 1e-9);
  found.trials[1].ranks[0].runs[0][phase::pipelined] *= 4;
  found.trials[1].ranks[0].runs[1][phase::pipelined] /= 4;
  EXPECT_THAT(answer_in_words(found).front(),
              testing::StartsWith("Compress, on this link: lz4 with 1 KiB chunks"));
}

TEST(TransferAnswer, ACodecThatSavesNoBytesNeverWins) {
  auto found = job_with({0.8, 0.5}, 1e-9);
  found.trials[1].ranks[0].wire_bytes = 1'000'000'000;
  EXPECT_THAT(answer_in_words(found).front(), testing::HasSubstr("is 1.25× as fast"));
  found.trials[0].ranks[0].wire_bytes = 1'000'000'000;
  EXPECT_EQ(answer_in_words(found).front(), "Send raw: no codec shrinks this data.");
}

TEST(TransferAnswer, ALinkThatIsSlowerThanItShouldBeIsNoted) {
  auto found = job_with({0.5}, 1e-9);
  EXPECT_FALSE(slow_link_note(found));
  found.ranks[0].route = direct_route;
  EXPECT_THAT(slow_link_note(found).value_or(""), testing::HasSubstr("in small pieces"));
  found.link_rate = 1e9;
  EXPECT_FALSE(slow_link_note(found));
  found.link_rate = 2e9;
  EXPECT_THAT(slow_link_note(found).value_or(""), testing::HasSubstr("of the 2.00 GB/s"));
}

TEST(TransferAnswer, TheBestOfManyCodecsThatOnlyMatchRawSeldomWins) {
  int false_wins = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    false_wins += verdict_of(job_with(std::vector(8, 1.0), 0.05, seed)) == verdict::compress;
  }
  EXPECT_LE(false_wins, 10);
}

TEST(TransferAnswer, APhaseLastsUntilItsSlowestRankIsDoneAndWarmUpsDoNotCount) {
  const findings found{.warm_ups = 1, .runs = 1};
  const trial made{.ranks = {{.runs = {{{9, 9, 9, 9, 9}}, {{0, 0, 1, 5, 1}}}},
                             {.runs = {{{9, 9, 9, 9, 9}}, {{0, 0, 2, 3, 1}}}}}};
  EXPECT_EQ(job_seconds(found, made, phase::serial), std::vector{8.0});
}

TEST(TransferPerColumn, TheSlowerTheLinkTheHarderAColumnIsCompressed) {
  using enum algorithm;
  const std::vector<std::vector<column_option>> options{
      {{{none}, 100, 0}, {{lz4}, 50, 1}, {{zstd}, 20, 5}},
      {{{none}, 100, 0}, {{lz4}, 101, 1}, {{zstd}, 101, 5}}};
  for (const auto& [rate, best] : {std::pair{1e4, none}, {100, lz4}, {1, zstd}}) {
    const auto chosen = choose_per_column(options, rate);
    EXPECT_EQ(chosen[0].kind, best) << rate;
    EXPECT_EQ(chosen[1].kind, none) << rate;
  }
}
}  // namespace
}  // namespace photofinish::transfer
