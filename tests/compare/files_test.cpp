#include "compare/files/compare_files.hpp"
#include "expectations.hpp"
#include "support/error.hpp"

#include <random>

namespace photofinish::compare {
namespace {
using results::direction;
using results::result_file;
using results::state_status;
using testing::HasSubstr;

enum metric_position : std::size_t { gpu_time, item_rate, peak_memory, own_score };

result_file file_of(const std::vector<double>& times, double noise = 0.005,
                    std::uint64_t samples = 400) {
  result_file file{.format = "NVBench JSON",
                   .metrics = {{.name = "gpu_time", .unit = "s", .better = direction::lower},
                               {.name = "item_rate", .unit = "elem/s", .better = direction::higher},
                               {.name = "peak_memory",
                                .unit = "B",
                                .better = direction::lower,
                                .is_exact = true},
                               {.name = "Score", .aliases = {"my/score"}}},
                   .gpus = {{0, "H200"}}};
  for (const double time : times) {
    file.states.push_back(
        {.id = {.benchmark = "copy",
                .axes = {{.name = "N", .value = std::to_string(file.states.size())}},
                .device = 0},
         .timer = results::timer_kind::cuda_events,
         .figures = {
             {.metric = gpu_time, .value = time, .deviation = noise * time, .samples = samples},
             {.metric = item_rate, .value = 1000 / time},
             {.metric = peak_memory, .value = 4096},
             {.metric = own_score, .value = 10}}});
  }
  return file;
}

comparison compare(std::vector<result_file> base, std::vector<result_file> target,
                   const file_settings& settings = {}) {
  return compare_files(
      {{.name = "suite", .runs = {.base = std::move(base), .target = std::move(target)}}},
      settings);
}

status status_of(double base, double target, const rule_settings& judging = {},
                 double noise = 0.005, std::uint64_t samples = 400) {
  return compare({file_of({base}, noise, samples)}, {file_of({target}, noise, samples)},
                 {.judging = judging})
      .states.at(0)
      .status;
}

TEST(Files, AChangeMustExceedTheDrift) {
  EXPECT_EQ(status_of(1e-3, 1.01e-3), status::same);
  EXPECT_EQ(status_of(1e-3, 1.03e-3), status::unresolved);
  EXPECT_EQ(status_of(1e-3, 1.05e-3), status::slower);
  EXPECT_EQ(status_of(1e-3, 0.95e-3), status::faster);
  EXPECT_EQ(status_of(3e-6, 3.2e-6), status::unresolved);
  EXPECT_EQ(status_of(1e-3, 1.03e-3, {.drift = 0.01}), status::slower);
  EXPECT_EQ(status_of(1e-3, 1.08e-3, {.threshold = 0.1}), status::same);
  EXPECT_EQ(status_of(1e-3, 1.015e-3, {.threshold = 0.01}), status::unresolved);
}

TEST(Files, ANoisyStateIsNotCalledTheSame) {
  const auto state = compare({file_of({1e-3}, 0.3, 10)}, {file_of({1e-3}, 0.3, 10)}).states.at(0);
  EXPECT_EQ(state.status, status::unresolved);
  EXPECT_EQ(state.reason, "too noisy to tell; settle it with: photofinish ab -b copy -a N=0");
}

TEST(Files, TwoSamplesAStateShowADoublingAndNoFalseChange) {
  std::mt19937 random(5);
  std::normal_distribution<double> sample(1, 0.05);
  const auto run = [&](double time) {
    auto file = file_of(std::vector(100, time));
    for (auto& state : file.states) {
      const double first = time * sample(random);
      const double second = time * sample(random);
      state.figures = {{.metric = gpu_time,
                        .value = (first + second) / 2,
                        .deviation = std::abs(first - second) / std::sqrt(2),
                        .samples = 2}};
    }
    return file;
  };
  EXPECT_GE(compare({run(1e-3)}, {run(2e-3)}).count(status::slower), 98);
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_EQ(compare({run(1e-3)}, {run(1e-3)}).verdict(), verdict::unresolved);
  }
}

TEST(Files, ASkipWithNoReasonMayBeAnOldFailure) {
  auto base = file_of({1, 1, 1});
  auto target = base;
  base.states[0].ending.status = state_status::skipped;
  target.states[0].ending = {.status = state_status::failed, .reason = "crashed"};
  target.states[1].ending.status = state_status::skipped;
  const auto result = compare({base}, {target}, {.metric = "throughput"});
  EXPECT_EQ(result.verdict(), verdict::unchanged);
  EXPECT_EQ(result.states[0].metric.better, direction::higher);
  EXPECT_THAT(result.warnings,
              testing::ElementsAre(HasSubstr("did not measure 1 state that base did")));
}

TEST(Files, TheClassicRuleNeedsFivePercentAndMoreThanBothNoises) {
  const rule_settings classic{.rule = rule::classic};
  EXPECT_EQ(status_of(1e-3, 1.049e-3, classic), status::same);
  EXPECT_EQ(status_of(1e-3, 1.05e-3, classic), status::slower);
  EXPECT_EQ(status_of(1e-3, 1.07e-3, classic, 0.08), status::same);
  EXPECT_EQ(status_of(1e-3, 0.9e-3, classic, 0.08), status::faster);
}

TEST(Files, SwappingTheSidesSwapsTheChanges) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> factor(0, 0.06);
  std::vector<double> times(300);
  for (double& time : times) time = 1e-3 * factor(random);
  const auto flat = file_of(std::vector(times.size(), 1e-3));
  const auto forth = compare({flat}, {file_of(times)});
  const auto back = compare({file_of(times)}, {flat});
  EXPECT_GT(forth.count(status::slower), 30);
  for (std::size_t i = 0; i < times.size(); ++i) {
    EXPECT_EQ(forth.states[i].status == status::slower, back.states[i].status == status::faster);
  }
}

/// Each run drifts as a whole, and each of its states as much again.
std::vector<result_file> drifting_runs(std::mt19937& random, std::size_t count, double drift,
                                       double slowdown) {
  std::normal_distribution<double> offset(0, drift);
  std::vector<result_file> runs;
  while (runs.size() < count) {
    std::vector<double> times(24, 1e-3 * slowdown * std::exp(offset(random)));
    for (double& time : times) time *= std::exp(offset(random));
    runs.push_back(file_of(times));
  }
  return runs;
}

TEST(Files, RepeatsKeepFalseAlarmsRareOnAQuietOrANoisyMachine) {
  std::mt19937 random(2);
  for (const double drift : {0.002, 0.01, 0.04}) {
    int alarms = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const auto result =
          compare(drifting_runs(random, 3, drift, 1), drifting_runs(random, 3, drift, 1));
      alarms += result.count(status::slower) + result.count(status::faster) > 0;
    }
    EXPECT_LE(alarms, 14) << drift;
  }
}

TEST(Files, RepeatsOnAQuietMachineFindWhatOnePairCannot) {
  std::mt19937 random(3);
  const auto slower = [&](std::size_t runs) {
    return compare(drifting_runs(random, runs, 0.001, 1), drifting_runs(random, runs, 0.001, 1.02))
        .count(status::slower);
  };
  EXPECT_EQ(slower(1), 0);
  EXPECT_EQ(slower(3), 24);
}

TEST(Files, EveryStateIsListedOnce) {
  auto base = file_of({1, 1, 1, 1, 1});
  auto target = base;
  base.states[0].id.axes[0].value = "1e-04";
  target.states[0].id.axes[0].value = "0.00010000000000000002";
  base.states[1].ending = {.status = state_status::skipped, .reason = "too big"};
  target.states[2].ending = {.status = state_status::failed, .reason = "crashed"};
  base.states[3].ending.digest = "aa";
  target.states[3].ending.digest = "bb";
  target.states[4].id.benchmark = "renamed";
  const auto result = compare({base}, {target});
  EXPECT_THAT(result.states, testing::ElementsAre(
                                 testing::Field(&state_comparison::status, status::same),
                                 testing::Field(&state_comparison::reason, "on base only: too big"),
                                 testing::Field(&state_comparison::status, status::failed),
                                 testing::Field(&state_comparison::status, status::wrong_output),
                                 testing::Field(&state_comparison::status, status::only_base),
                                 testing::Field(&state_comparison::status, status::only_target)));
  EXPECT_EQ(result.verdict(), verdict::regression);
}

TEST(Files, EachMetricHasItsGoodDirection) {
  auto target = file_of({0.5e-3});
  target.states[0].figures[peak_memory].value = 4200;
  target.states[0].figures[own_score].value = 20;
  const auto by = [&](const std::string& metric, std::optional<direction> better = {}) {
    return compare({file_of({1e-3})}, {target}, {.metric = metric, .better = better});
  };
  EXPECT_EQ(by("throughput").states[0].status, status::faster);
  EXPECT_EQ(by("throughput").states[0].delta, 1);
  EXPECT_EQ(by("Peak Memory").states[0].status, status::slower);
  EXPECT_EQ(by("my/score", direction::higher).verdict(), verdict::improvement);
  EXPECT_THAT(by("score").warnings, testing::ElementsAre(HasSubstr("lower is assumed")));
  EXPECT_TRUE(throws_saying<bad_input>("item_rate", [&] { by("batch"); }));

  const auto state = by("").states[0];
  ASSERT_EQ(state.others.size(), 3);
  EXPECT_EQ(state.others[1].metric.name, "peak_memory");
}

TEST(Files, ValuesOfZeroHaveNoRatio) {
  auto base = file_of({1e-3, 0});
  base.states[0].figures[peak_memory].value = 0;
  const auto target = file_of({1e-3, 1e-3});
  const auto memory = compare({base}, {target}, {.metric = "memory"}).states[0];
  EXPECT_EQ(memory.status, status::slower);
  EXPECT_EQ(memory.delta, std::nullopt);
  EXPECT_EQ(compare({base}, {target}).states[1].status, status::unresolved);
}

TEST(Files, ASpeedUpPastThePeakIsFlaggedButNoFailure) {
  auto target = file_of({0.1e-3, 0.5e-3});
  for (auto& state : target.states) state.ending = {.bytes = 1'000'000'000, .peak_bandwidth = 4e12};
  const auto result = compare({file_of({1e-3, 1e-3})}, {target});
  EXPECT_THAT(result.states[0].reason, HasSubstr("implausible: 10.0 TB/s"));
  EXPECT_FALSE(result.states[1].implausible);
  EXPECT_EQ(result.verdict(), verdict::improvement);
  EXPECT_NEAR(result.geometric_means().at("suite"), std::sqrt(0.05) - 1, 1e-12);
}

TEST(Files, OtherMachinesAreComparedWithAWarning) {
  auto base = file_of({1e-3});
  auto target = base;
  target.gpus = {{0, "NVIDIA H200"}};
  EXPECT_THAT(compare({base}, {target}).warnings, testing::IsEmpty());

  target.gpus = {{1, "A100"}};
  target.states[0].id.device = 1;
  base.environment["driver"] = "570";
  target.environment["driver"] = "580";
  const auto result = compare({base}, {target});
  EXPECT_EQ(result.count(status::same), 1);
  EXPECT_THAT(result.warnings,
              testing::ElementsAre(HasSubstr("H200, against A100"), HasSubstr("device index"),
                                   HasSubstr("driver")));
  EXPECT_THAT(compare({base}, {target}, {.ignore_machines = true}).warnings, testing::IsEmpty());
}
}  // namespace
}  // namespace photofinish::compare
