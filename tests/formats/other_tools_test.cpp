#include "formats/metrics.hpp"
#include "formats/reading.hpp"

namespace photofinish::formats {
namespace {
using testing::ElementsAre;

TEST(google_benchmark, repetitions_form_one_state) {
  const auto file = read_results(fixtures / "google_benchmark.json");
  EXPECT_THAT(lines_of(file),
              ElementsAre("copy/64: wall_time=0.002±0.001/3 cpu_time=0.001±0.0005/3 "
                          "byte_rate=64000±0/3 peak_memory=128±0/3",
                          "only_aggregates: wall_time=4e-05±4e-06/3 cpu_time=4e-05±4e-06/3",
                          "broken: failed (no input)", "absent: skipped (not today)"));
  EXPECT_EQ(file.states.at(0).rounds, one_block({0.001, 0.002, 0.003}));
  EXPECT_EQ(file.states.at(0).ending.bytes, 64);
  EXPECT_EQ(file.environment.at("host"), "box");
}

TEST(google_benchmark, old_aggregates_are_known_by_their_suffix) {
  EXPECT_THAT(lines_of(read_results(fixtures / "google_benchmark_2018.json")),
              ElementsAre("sum: wall_time=2e-08±1.41421e-08/2 cpu_time=2e-08±1.41421e-08/2",
                          "rolling_mean: wall_time=5e-09/1 cpu_time=5e-09/1"));
}

TEST(google_benchmark, a_name_registered_twice_is_two_states) {
  const auto file = read_text(R"({"benchmarks": [{"name": "a", "family_index": 0, "real_time": 1},
      {"name": "a", "family_index": 1, "real_time": 2}]})");
  EXPECT_THAT(lines_of(file), ElementsAre("a: wall_time=1e-09/1", "a #2: wall_time=2e-09/1"));
}

TEST(google_benchmark, an_unknown_unit_or_kind_of_row_is_refused) {
  const auto text = fixture_text("google_benchmark.json");
  EXPECT_TRUE(is_refused(edited(text, "\"ms\"", "\"ticks\""), "benchmarks[0].time_unit: expected"));
  EXPECT_TRUE(is_refused(edited(text, "\"aggregate\"", "\"sum\""), "benchmarks[3].run_type"));
}

TEST(hyperfine, version_1_has_parameters_as_axes) {
  const auto file = read_results(fixtures / "hyperfine_1.json");
  EXPECT_THAT(lines_of(file),
              ElementsAre("sleep s=2: wall_time=2±1/3 cpu_time=0.75/3 user_time=0.25/3 "
                          "system_time=0.5/3 peak_memory=200±100/3",
                          "false: failed (a run exited with code 1)"));
  EXPECT_EQ(file.states.at(0).rounds, one_block({1, 2, 3}));
}

TEST(hyperfine, version_2_goes_by_name) {
  const auto text = fixture_text("hyperfine_2.json");
  const auto file = read_text(text);
  EXPECT_EQ(file.format, "hyperfine 2");
  EXPECT_THAT(lines_of(file), ElementsAre("nap: peak_memory=200±100/3 wall_time=2±1/3"));
  EXPECT_EQ(file.states.at(0).rounds, one_block({1, 2, 3}));
  EXPECT_THAT(lines_of(read_text(edited(text, "\"exit_code\": 0", "\"exit_code\": null"))),
              ElementsAre("nap: failed (a run was ended by a signal)"));
  EXPECT_TRUE(is_refused(edited(text, "version\": 2", "version\": 3"), "schema_version: expected"));
}

TEST(pytest_benchmark, figures_come_from_the_summary_not_from_cut_data) {
  const auto file = read_results(fixtures / "pytest_benchmark.json");
  EXPECT_THAT(lines_of(file),
              ElementsAre("bench.py::test_sum[8]: wall_time=0.5±0.125/100 rows_per_second=50"));
  EXPECT_EQ(file.states.at(0).rounds, one_block({0.25, 0.375}));
  EXPECT_EQ(file.commit, "abc123");
  EXPECT_EQ(file.environment.at("CPU"), "Test CPU");
}

TEST(own_run, spread_is_stated_or_comes_from_rounds_or_samples) {
  const auto file = read_results(fixtures / "run.json");
  EXPECT_THAT(lines_of(file),
              ElementsAre("rounds N=8 @0: gpu_time=2±1/3", "samples: cpu_time=4±2/3",
                          "stated: wall_time=1±0.25/40 peak_memory=64", "minimal: wall_time=3",
                          "wrong: failed (differs)"));
  EXPECT_EQ(metrics_of(file).back(), "peak_memory B lower exact");
  EXPECT_EQ(file.states.at(0).rounds.size(), 3);
  EXPECT_EQ(file.states.at(0).ending.bytes, 32);
  EXPECT_EQ(file.states.at(2).ending.digest, "ff");
  EXPECT_EQ(file.states.at(2).ending.peak_bandwidth, 1e9);
  EXPECT_TRUE(file.states.at(4).ending.wrong_output);
  EXPECT_EQ(file.gpus.at(0), "Test GPU");
  EXPECT_EQ(file.environment.at("driver"), "580");
  EXPECT_EQ(file.commit, "abc123");
}

TEST(own_formats, a_comparison_comes_back_as_text_and_the_rest_is_named) {
  const std::string json = R"({"schema": "photofinish.comparison/1", "states": []})";
  const memory_file saved("\xEF\xBB\xBFlog\n" + json + "\ndone\n");
  EXPECT_EQ(std::get<saved_comparison>(read(saved.path, samples::leave)).json, json);
  EXPECT_TRUE(is_refused(edited(json, "[]", "NaN"), "cannot hold NaN"));
  EXPECT_TRUE(is_refused(edited(json, "comparison/1", "run/2"), "try a newer one"));
  EXPECT_TRUE(is_refused(edited(json, "comparison", "calibration"), "`photofinish calibrate`"));
}

TEST(own_metric, has_a_direction_only_if_its_hint_or_name_is_evident) {
  using enum results::direction;
  for (const char* name : {"bytes_per_second", "rows/s", "Throughput", "L1HitRate", "efficiency"}) {
    EXPECT_EQ(own_metric(name).better, higher) << name;
  }
  for (const char* name : {"setup_time", "p99Latency", "spilled bytes", "allocs", "misses/s"}) {
    EXPECT_EQ(own_metric(name).better, lower) << name;
  }
  for (const char* name : {"chunks", "timesteps", "coefficient"}) {
    EXPECT_EQ(own_metric(name).better, unknown) << name;
  }
  EXPECT_EQ(own_metric("chunks", "duration").better, lower);
}
}  // namespace
}  // namespace photofinish::formats
