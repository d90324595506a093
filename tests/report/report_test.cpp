#include "report/report.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

#include <gmock/gmock.h>

#include <random>

namespace photofinish::report {
namespace {
using compare::status;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

compare::state_comparison state(const std::string& benchmark, status kind, double delta) {
  return {.suite = "suite",
          .id = {.benchmark = benchmark, .axes = {{.name = "items", .value = "1048576"}}},
          .metric = {.name = "gpu_time"},
          .status = kind,
          .value = {.base = 1e-3, .target = 1e-3 * (1 + delta)},
          .delta = delta,
          .tested = compare::change{.delta = delta, .low = delta - 0.003, .high = delta + 0.003},
          .observations = {8, {.lead = compare::side::base, .log_ratio = delta}}};
}

compare::comparison comparison_of(std::vector<compare::state_comparison> states) {
  return {.sides = {.base = {.label = "origin/main", .sha = std::string(40, 'a')},
                    .target = {.label = "working tree",
                               .sha = std::string(40, 'b'),
                               .uncommitted_hash = std::string(40, 'c')}},
          .hardware = {.gpu = results::gpu_description{.name = "NVIDIA H200"}},
          .suites = {{.name = "suite"}},
          .states = std::move(states),
          .threshold = 0.01,
          .seconds = 12,
          .folder = "benchmark_compare/1"};
}

TEST(TerminalView, LeadsWithTheVerdictAndTheWorstState) {
  const auto result =
      comparison_of({state("sum", status::same, 0), state("copy", status::faster, -0.5),
                     state("sort", status::slower, 0.03)});
  EXPECT_EQ(terminal_view(result, {}),
            "REGRESSION  1 slower, 1 faster, 1 same\n"
            "base    origin/main (aaaaaaaaaa)\n"
            "target  working tree (bbbbbbbbbb + edits)\n"
            "raced   8 rounds in 12 s on NVIDIA H200, threshold 1%\n"
            "\n"
            "        state                base    target  change          interval\n"
            "slower  sort items=2^20  1.000 ms  1.030 ms   +3.0%    +2.7% to +3.3%\n"
            "faster  copy items=2^20  1.000 ms  500.0 µs  -50.0%  -50.3% to -49.7%\n"
            "same    sum items=2^20   1.000 ms  1.000 ms  +0.00%  -0.30% to +0.30%\n"
            "\n"
            "Report: benchmark_compare/1/COMPARISON.md\n");
  EXPECT_THAT(terminal_view(result, {.has_colour = true}), StartsWith("\033[1;31mREGRESSION"));
}

TEST(TerminalView, FitsOneScreenWhateverTheRace) {
  std::mt19937 random(3);
  const auto words = [&] {
    std::string text(random() % 300, 'x');
    for (char& c : text) c = "abcdefg \n\033"[random() % 10];
    return text;
  };
  for (int race = 0; race < 300; ++race) {
    auto result = comparison_of({});
    for (auto count = random() % 60; count > 0; --count) {
      auto& added = result.states.emplace_back(state(words(), status(random() % 8), -0.123));
      if (random() % 3 == 0) added.reason = words();
      if (random() % 5 == 0) added.tail = {.base = 1, .target = 2};
    }
    for (auto count = random() % 5; count > 0; --count) result.notes.push_back(words());
    if (race % 2 == 0) result.unfinished = "x" + words();
    result.sides.base.label = words();

    const auto view = terminal_view(result, {.columns = 80});
    const auto lines = split(view, '\n');
    ASSERT_LE(lines.size(), 23) << view;
    for (const auto& line : lines) ASSERT_LE(display_width(line), 80) << view;
    ASSERT_THAT(view, Not(HasSubstr("\033")));
  }
}

TEST(MarkdownView, HasItsSectionsInOrder) {
  const auto text = markdown_view(comparison_of({state("sort", status::slower, 0.03)}));
  std::size_t place = 0;
  for (const char* part :
       {"# Benchmark Comparison: origin/main vs working tree (WIP)",
        "**Primary metrics:** GPU time", "(target − main) / main", "**Significance:**",
        "NVIDIA H200 (index 0)", "**CPU:**", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        "full; items = 2^20", "## Summary", "Meaningful Changes", "## Top 1 Changes", "### sort",
        "## Notes"}) {
    place = text.find(part, place);
    ASSERT_NE(place, std::string::npos) << part << " in\n" << text;
  }
}

TEST(MarkdownView, FitsACommentWhateverTheSuiteWithTheWorstFirst) {
  std::mt19937 random(4);
  for (const std::size_t states : {10, 300, 700, 4000}) {
    auto result = comparison_of({});
    const std::string filler(random() % 3 == 0 ? 5000 : 5, '|');
    while (result.states.size() < states) {
      auto& added = result.states.emplace_back(
          state(filler + std::to_string(random()), status::faster, -0.1));
      added.suite = result.suites.emplace_back(filler + std::to_string(result.suites.size())).name;
      result.warnings.push_back(filler);
    }
    result.states.push_back(state("worst", status::slower, 0.02));
    const auto text = markdown_view(result);
    EXPECT_LE(text.size(), 65'536);
    EXPECT_LT(text.find("worst"), text.find("-10.0% |", text.find("## Top") == std::string::npos
                                                            ? text.find("## States")
                                                            : text.find("## Top")));
  }
}

TEST(SavedComparisons, GiveTheSameViewsAgain) {
  auto result =
      comparison_of({state("sort", status::slower, 0.03), state("sum", status::failed, 0)});
  result.states[0].tail = {.base = 1, .target = 2};
  result.states[0].others = {{.metric = {.name = "peak_memory", .unit = "B"},
                              .value = {.base = 1, .target = 2},
                              .delta = 1}};
  result.states[1].failed.target = true;
  result.states[1].leaves_race_unfinished = true;
  result.warnings = {"a warning"};
  const auto again = read_comparison(json_view(result));
  EXPECT_EQ(json_view(again), json_view(result));
  EXPECT_EQ(markdown_view(again), markdown_view(result));
  EXPECT_EQ(csv_view(again), csv_view(result));
  EXPECT_EQ(terminal_view(again, {}), terminal_view(result, {}));
}

TEST(SavedComparisons, ReadOrNameTheirFaultWhicheverValueIsDamaged) {
  const auto sound = json::parse(json_view(comparison_of({state("sort", status::slower, 0.03)})));
  const auto leaves = sound.flatten();
  int refused = 0;
  for (const auto& leaf : leaves.items()) {
    const json::json_pointer place(leaf.key());
    for (const auto& where : {place, place.parent_pointer()}) {
      for (const auto& value : {json(), json("x"), json(-1e300), json{1}, json{{"k", 1}}}) {
        auto damaged = sound;
        damaged[where] = value;
        try {
          const auto result = read_comparison(damaged.dump());
          EXPECT_FALSE(
              (terminal_view(result, {}) + markdown_view(result) + csv_view(result)).empty());
        } catch (const bad_input&) {
          ++refused;
        }
      }
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(Views, KeepUsersTextAsText) {
  auto hostile = state("<script>a|b\xFF", status::slower, 0.03);
  hostile.reason = "[x](y)\n# heading";
  const auto result = comparison_of({hostile});
  EXPECT_THAT(markdown_view(result), HasSubstr(R"(\<script\>a\|b)"));
  EXPECT_THAT(markdown_view(result), HasSubstr(R"(\[x\](y) \# heading)"));
  EXPECT_THAT(markdown_view(result), Not(HasSubstr("<script>")));
  EXPECT_THAT(json_view(result), HasSubstr("\"<script>a|b\xEF\xBF\xBD\""));
}
}  // namespace
}  // namespace photofinish::report
