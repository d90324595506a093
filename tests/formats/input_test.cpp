#include "formats/fuzz_target.hpp"
#include "formats/limits.hpp"
#include "formats/reading.hpp"

#include <random>

namespace photofinish::formats {
namespace {
using namespace std::string_literals;

TEST(input, log_lines_and_windows_habits_change_nothing) {
  const auto text = fixture_text("nvbench_2022.json");
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : text) windows += c == '\n' ? "\r\n" : std::string(1, c);
  const std::string log = "[1/3] é {N=4}\n{\"level\": \"info\"}\n{oops\n{\"open\": 1\n";
  for (const auto& variant : {windows, log + text + log, "Running... " + text + "done"}) {
    EXPECT_EQ(lines_of(read_text(variant)), lines_of(read_text(text)));
  }
}

TEST(input, escapes_are_decoded) {
  const auto file =
      read_text(R"({"results": [{"comm\u0061nd": "say \"\u00e9\" ü\n", "mean": 1}]})");
  EXPECT_EQ(file.states.at(0).id.benchmark, "say \"é\" ü\n");
}

TEST(input, a_file_may_fill_its_last_page) {
  const auto text = fixture_text("hyperfine_1.json");
  const auto page = static_cast<std::size_t>(::getpagesize());
  EXPECT_EQ(read_text(std::string(page - text.size(), ' ') + text).states.size(), 2);
  EXPECT_TRUE(is_refused("{\"" + std::string(page - 2, 'a'), "truncated"));
}

TEST(input, what_is_no_result_file_is_named) {
  const auto text = fixture_text("hyperfine_1.json");
  EXPECT_TRUE(is_refused("", "the file is empty"));
  EXPECT_TRUE(is_refused("\xEF\xBB\xBF \r\n", "the file is empty"));
  EXPECT_TRUE(is_refused("\xFF\xFE{\0"s, "UTF-16"));
  EXPECT_TRUE(is_refused("{\0\"\0"s, "UTF-16"));
  EXPECT_TRUE(is_refused("\x1F\x8B\x08", "an archive"));
  EXPECT_TRUE(is_refused("{\n \"caf\xE9\"", "line 2, column 6: byte 0xE9 is not UTF-8"));
  EXPECT_TRUE(is_refused(R"({"name": "a package"})", "not a result file"));
  EXPECT_TRUE(is_refused("a,b\n1,2\n", "not a result file"));
  EXPECT_TRUE(is_refused("{\n  \"results\": [1 2]}", "line 2, column 17: missing a comma"));
  EXPECT_TRUE(is_refused(text + text, "the results of a second run"));
}

TEST(input, errors_name_the_file) {
  for (const auto& path :
       {fixtures, fixtures / "absent.json", fixtures / "nvbench.json-bin/0.bin"}) {
    EXPECT_TRUE(throws_saying<bad_input>(path, [&] { read(path, samples::leave); }));
  }
}

TEST(input, json_cut_anywhere_is_called_truncated) {
  const auto text = fixture_text("google_benchmark.json");
  for (std::size_t size = 1; size < text.rfind('}'); ++size) {
    ASSERT_TRUE(is_refused(text.substr(0, size), "truncated")) << size;
  }
}

TEST(limits, are_enforced) {
  EXPECT_TRUE(is_refused("{\"a\":" + std::string(100'000, '['), "64 levels of nesting"));

  std::string states = R"({"benchmarks": [{"name": "a", "states": [)";
  for (std::size_t i = 0; i <= limits::states; ++i) states += "{},";
  EXPECT_TRUE(is_refused(states, "over the limit of 1000000 states"));

  const memory_file sparse("");
  fs::resize_file(sparse.path, limits::bytes + 1);
  EXPECT_TRUE(throws_saying<bad_input>("over the limit of 4000000000 bytes",
                                       [&] { read(sparse.path, samples::leave); }));
}

TEST(mutations, are_read_or_refused) {
  const lines scraps{"",  "{",  "}",  "[", "]",    "\"",  ",",
                     ";", "\n", "\\", "-", "null", "NaN", "1e308"};
  for (const auto& entry : fs::recursive_directory_iterator(fixtures)) {
    if (!entry.is_regular_file()) continue;
    const auto original = read_file(entry.path(), 1 << 20);
    ASSERT_EQ(broken_promise(original), "") << entry.path();
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
      auto text = original;
      const auto at = random() % text.size();
      const auto size = random() % 12;
      const auto from = random() % text.size();
      text.replace(at, size,
                   trial % 2 == 0 ? scraps[from % scraps.size()] : text.substr(from, size));
      ASSERT_EQ(broken_promise(text), "") << text;
    }
  }
}
}  // namespace
}  // namespace photofinish::formats
