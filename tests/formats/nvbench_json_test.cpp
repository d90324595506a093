#include "formats/reading.hpp"

namespace photofinish::formats {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

TEST(nvbench, one_run_reads_the_same_in_every_shape) {
  for (const char* shape :
       {"nvbench_2021.json", "nvbench_2022.json", "nvbench.csv", "nvbench_spreadsheet.csv"}) {
    SCOPED_TRACE(shape);
    const auto file = read_results(fixtures / shape);
    EXPECT_THAT(lines_of(file),
                ElementsAre("copy T=F32 N=2^20 @0: gpu_time=0.002±2e-05/3 cpu_time=0.003±6e-05/3 "
                            "batch_time=0.0019/500 item_rate=5.24288e+08±5.24288e+06/3 "
                            "byte_rate=1.04858e+09±1.04858e+07/3",
                            "copy T=F64 N=2^20 @0: skipped (too wide)",
                            "sleep Pause=1e-05 @0: gpu_time=0.001±1e-05/3 cpu_time=0.0015±3e-05/3",
                            "sleep Pause=0.25 @0: gpu_time=0.25±0.0025/3 cpu_time=0.375±0.0075/3"));
    const auto& copy = file.states.at(0);
    EXPECT_EQ(copy.id.axes.at(1).value, "1048576");
    EXPECT_EQ(copy.timer, results::timer_kind::cuda_events);
    EXPECT_EQ(copy.ending.elements, 1048576);
    EXPECT_EQ(copy.ending.bytes, 2097152);
    EXPECT_EQ(copy.ending.peak_bandwidth, 2e9);
    EXPECT_THAT(file.gpus, ElementsAre(testing::Pair(0, "Test GPU")));
    EXPECT_EQ(file.warnings, lines{});
  }
}

TEST(nvbench_json, keeps_what_a_user_might_compare_and_every_ending) {
  const auto file = read_results(fixtures / "nvbench.json");
  EXPECT_THAT(lines_of(file),
              ElementsAre("scan @0: gpu_time=0.5±0.25/3 L2HitRate=0.75 peak_memory=4096 "
                          "rows_per_second=1000±500/3 Compression=2.5",
                          "host N=1: cpu_time=0.75/2", "host N=2: skipped (not today)",
                          "scan #2 @0: failed (Unexpected error: out of memory)",
                          "scan #3 @0: failed (differs at 3)",
                          "scan #4 @0: skipped (no time was recorded)"));
  EXPECT_THAT(metrics_of(file),
              ElementsAre("gpu_time s lower", "L2HitRate ratio higher", "peak_memory B lower exact",
                          "rows_per_second  higher", "Compression  unknown", "cpu_time s lower"));
  EXPECT_THAT(file.metrics.at(0).aliases, ElementsAre("nv/cold/time/gpu/mean", "GPU Time"));
  EXPECT_EQ(file.states.at(0).ending.digest, "00000000000000ff");
  EXPECT_EQ(file.states.at(2).timer, results::timer_kind::cpu_clock);
  EXPECT_TRUE(file.states.at(4).ending.wrong_output);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("states are missing")));
}

TEST(nvbench_json, a_second_summary_of_one_name_goes_by_its_tag) {
  const auto file = read_text(edited(fixture_text("nvbench.json"), "Compression", "L2HitRate"));
  EXPECT_THAT(lines_of(file).at(0), testing::EndsWith(" my/ratio=2.5"));
}

TEST(nvbench_json, keys_may_come_in_any_order) {
  const auto file = read_text(R"({"benchmarks": [{"states": [{"is_skipped": true, "device": 1}],
      "name": "late"}], "devices": [{"name": "GPU", "id": 1}]})");
  EXPECT_THAT(lines_of(file), ElementsAre("late @1: skipped ()"));
  EXPECT_EQ(file.gpus.at(1), "GPU");
}

TEST(nvbench_json, a_numbered_name_avoids_those_in_the_file) {
  const auto file = read_text(R"({"benchmarks": [{"name": "a #2", "states": [{}]},
      {"name": "a", "states": [{}, {}]}]})");
  EXPECT_EQ(file.states.at(2).id.benchmark, "a #3");
}

TEST(nvbench_json, errors_give_the_path_of_the_value) {
  const auto text = fixture_text("nvbench_2022.json");
  EXPECT_TRUE(is_refused(edited(text, "\"0.375\"", "\"soon\""),
                         "benchmarks[1].states[1].summaries[1].data[0].value: expected a number, "
                         "found 'soon'"));
  EXPECT_TRUE(is_refused(edited(text, "\"name\": \"sleep\",", ""),
                         "benchmarks[1].name: this key is missing"));
  EXPECT_TRUE(is_refused(edited(text, "\"0.002\"", "\"-0.002\""), "the time -0.002 is negative"));
  EXPECT_TRUE(is_refused(R"({"benchmarks": [{"name": "a", "states": [1]}]})",
                         "benchmarks[0].states: a state is not an object"));
}

TEST(nvbench_json, samples_are_loaded_only_when_wanted) {
  const auto loaded = read_results(fixtures / "nvbench.json");
  EXPECT_EQ(loaded.states.at(0).rounds, one_block({0.25, 0.5, 0.75}));
  EXPECT_EQ(loaded.states.at(1).rounds, one_block({0.5, 1}));
  for (const auto& state : read_results(fixtures / "nvbench.json", samples::leave).states) {
    EXPECT_TRUE(state.rounds.empty());
  }
}

class sidecar : public testing::Test {
 protected:
  ~sidecar() override { fs::remove_all(m_root); }

  /// Both paths are under a fresh folder, in which the JSON is `out/base.json`.
  results::result_file read_with(const std::string& stored, const std::string& actual,
                                 std::size_t bytes = 12) {
    fs::remove_all(m_root);
    write_file(m_root / actual, fixture_text("nvbench.json-bin/0.bin").substr(0, bytes));
    write_file(m_root / "out/base.json",
               edited(fixture_text("nvbench.json"), "old/place/nvbench.json-bin/0.bin", stored));
    return read_results(m_root / "out/base.json");
  }

  const fs::path m_root = testing::TempDir() + "sidecars-" + std::to_string(::getpid());
};

TEST_F(sidecar, is_found_although_its_path_is_stale) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {m_root / "far/0.bin", "far/0.bin"},
      {"deep/r.json-bin/0.bin", "out/deep/r.json-bin/0.bin"},
      {"/gone/r.json-bin/0.bin", "out/r.json-bin/0.bin"},
      {"r.json-bin/0.bin", "out/base.json-bin/0.bin"},
      {"up/r.json-bin/0.bin", "up/r.json-bin/0.bin"},
      {fs::relative(m_root / "here/0.bin"), "here/0.bin"}};
  for (const auto& [stored, actual] : cases) {
    EXPECT_EQ(read_with(stored, actual).states.at(0).rounds, one_block({0.25, 0.5, 0.75}))
        << stored;
  }
}

TEST_F(sidecar, that_is_missing_or_unfit_is_a_warning) {
  for (const auto& file : {read_with("a.bin", "out/b.bin"), read_with("a.bin", "out/a.bin", 8),
                           read_with("a.bin", "out/a.bin/inside")}) {
    EXPECT_TRUE(file.states.at(0).rounds.empty());
    EXPECT_THAT(file.warnings, testing::Contains(HasSubstr("no raw samples for 1 state")));
  }
  EXPECT_EQ(read_results(m_root / "out/base.json", samples::leave).warnings.size(), 1);
}
}  // namespace
}  // namespace photofinish::formats
