#include "formats/reading.hpp"
#include "stats/estimators.hpp"

namespace photofinish::formats {
namespace {
class public_samples : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(m_root)) GTEST_SKIP() << "there is no " << m_root;
  }

  std::vector<results::state_id> identities(const char* name) const {
    std::vector<results::state_id> all;
    for (const auto& state : read_results(m_root / name).states) {
      all.push_back(matching_key(state.id));
    }
    std::ranges::sort(all);
    return all;
  }

  const fs::path m_root = SAMPLE_RESULTS;
};

TEST_F(public_samples, have_the_states_that_their_tools_reported) {
  struct sample {
    const char* name;
    std::size_t states;
    std::ptrdiff_t measured;
  };
  for (const auto& [name, states, measured] :
       {sample{"google-benchmark/memory_repetitions.json", 1, 1},
        {"google-benchmark/non_finite.json", 1, 1},
        {"google-benchmark/test1_run1.json", 14, 14},
        {"google-benchmark/um_coherence_gpu_to_gpu.json", 26, 26},
        {"google-benchmark/v1_10.json", 15, 13},
        {"hyperfine/1brc.json", 2, 2},
        {"hyperfine/v1_one_run.json", 1, 1},
        {"hyperfine/v1_same_name.json", 2, 2},
        {"hyperfine/v2_one_run.json", 1, 1},
        {"nvbench-csv/auto_throughput.csv", 8, 4},
        {"nvbench-csv/axes.csv", 126, 88},
        {"nvbench-json/axes-2021/test_ref.json", 126, 88},
        {"nvbench-json/axes-v1/test_ref.json", 126, 88},
        {"nvbench-json/copy1d/copy1d_run1.json", 36, 36},
        {"pytest-benchmark/basanos_baseline.json", 49, 49},
        {"pytest-benchmark/lagom_py310_2021.json", 3, 3},
        {"pytest-benchmark/several_units.json", 4, 4},
        {"pytest-benchmark/storage_0001.json", 1, 1}}) {
    SCOPED_TRACE(name);
    const auto file = read_results(m_root / name);
    const auto has_figures = [](const auto& state) { return !state.figures.empty(); };
    EXPECT_EQ(file.states.size(), states);
    EXPECT_EQ(std::ranges::count_if(file.states, has_figures), measured);
    EXPECT_EQ(file.warnings, lines{});
  }
}

TEST_F(public_samples, of_nvbench_agree_across_shapes) {
  const auto axes = identities("nvbench-csv/axes.csv");
  EXPECT_EQ(identities("nvbench-json/axes-2021/test_cmp.json"), axes);
  EXPECT_EQ(identities("nvbench-json/axes-v1/test_cmp.json"), axes);
  EXPECT_EQ(identities("nvbench-json/skip.json"), identities("nvbench-csv/skip.csv"));
  EXPECT_EQ(lines_of(read_results(m_root / "nvbench-json/auto_throughput.json")).at(0),
            lines_of(read_results(m_root / "nvbench-csv/auto_throughput.csv")).at(0));
}

TEST_F(public_samples, have_sidecars_whose_mean_is_the_summary) {
  for (const auto& state : read_results(m_root / "nvbench-json/copy1d/copy1d_run2.json").states) {
    const auto& times = state.rounds.at(0).at(0);
    const auto& time = state.figures.at(0);
    ASSERT_EQ(times.size(), time.samples);
    EXPECT_NEAR(stats::mean(times), time.value, time.value * 1e-6);
  }
}
}  // namespace
}  // namespace photofinish::formats
