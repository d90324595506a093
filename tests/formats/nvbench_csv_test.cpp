#include "formats/reading.hpp"
#include "formats/spreadsheet.hpp"

namespace photofinish::formats {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

const std::string header = "Benchmark,Device,Device Name,Skipped,GPU Time (sec),";

TEST(nvbench_csv, tells_axes_from_summaries_after_the_timings) {
  const auto file = read_text(header +
                              "Block,N,Rows,Hits,Remark\n"
                              "first,0,G,No,1,,,,,ok\n"
                              "grid,0,G,No,2,64,1,10,,ok\n"
                              "grid,0,G,No,3,64,2,20,5,again\n");
  EXPECT_THAT(lines_of(file),
              ElementsAre("first @0: gpu_time=1", "grid Block=64 N=1 @0: gpu_time=2 Rows=10",
                          "grid Block=64 N=2 @0: gpu_time=3 Rows=20 Hits=5"));
  EXPECT_EQ(file.warnings, lines{});
}

TEST(nvbench_csv, warns_of_a_column_that_could_be_either) {
  const auto file = read_text(header +
                              "N,Launches\nfirst,0,G,No,1,,\n"
                              "same,0,G,No,2,8,\nsame,1,G,No,3,8,\nlone,0,G,No,4,,77\n");
  EXPECT_EQ(lines_of(file).at(1), "same N=8 @0: gpu_time=2");
  EXPECT_EQ(lines_of(file).at(3), "lone @0: gpu_time=4 Launches=77");
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("column 'N' was read as an axis"),
                                         HasSubstr("column 'Launches' was read as a summary")));
}

TEST(nvbench_csv, reads_what_our_harness_adds) {
  const auto file = read_text(
      "Benchmark,Device,Device Name,T,Skipped,Samples,CPU Time (sec),Noise,Timer Floor (sec),"
      "Peak Memory (bytes),Skip Reason\n"
      "'=1+1,,,\"pair<a, \"\"b\"\">\",No,4,0.5,inf,1e-06,64,\n"
      "host,,,\"1,5\",Yes,,,,,,\"Unexpected error: two\nlines\"\n");
  EXPECT_THAT(lines_of(file), ElementsAre("=1+1 T=pair<a, \"b\">: cpu_time=0.5/4 peak_memory=64",
                                          "host T=1,5: failed (Unexpected error: two\nlines)"));
  EXPECT_EQ(file.states.at(0).timer, results::timer_kind::cpu_clock);
}

TEST(nvbench_csv, reads_tabs_and_old_line_ends_under_a_title) {
  auto text = "Title\n\n" + fixture_text("nvbench.csv") + "\nA remark\n";
  std::ranges::replace(text, ',', '\t');
  std::ranges::replace(text, '\n', '\r');
  EXPECT_EQ(lines_of(read_text(text)), lines_of(read_results(fixtures / "nvbench.csv")));
}

TEST(nvbench_csv, errors_give_row_column_and_cause) {
  const auto text = fixture_text("nvbench.csv");
  EXPECT_TRUE(is_refused(edited(text, "F64", "pair<a, b>"), "row 3, column 20: the header ends"));
  EXPECT_TRUE(is_refused(edited(text, "F64", "pair<a, b>"), "does not quote its cells"));
  EXPECT_TRUE(is_refused(edited(text, "0.375", "#DIV/0!"),
                         "row 5, column 'CPU Time (sec)': expected a number, found '#DIV/0!'"));
  EXPECT_TRUE(is_refused(edited(text, "0.0019", "0.00"), "'0.00' was rounded to zero"));
  EXPECT_TRUE(is_refused(edited(text, "0.375", "\"0,375\""), "earlier times have '.'"));
  EXPECT_TRUE(is_refused(edited(text, ",500,", ",1.500,"), "'1.500' is no count"));
  EXPECT_TRUE(is_refused(edited(text, "too wide", "\"too wide"), "the quote is never closed"));
  EXPECT_TRUE(is_refused(text.substr(0, text.size() - 20), "the file is truncated"));
  EXPECT_TRUE(is_refused(edited(text, "GPU Time (sec),Noise", "Noise,GPU Time (sec)"),
                         "row 1, column 'Noise': it must follow"));
  EXPECT_TRUE(is_refused("Benchmark;Skipped;GPU Time (sec)\na;No;1,234\n",
                         "row 2, column 'GPU Time (sec)': '1,234' may have decimals or thousands"));
}

TEST(nvbench_csv, a_comma_file_with_no_telling_time_has_decimal_points) {
  EXPECT_THAT(lines_of(read_text(header + "\na,0,G,No,1.125,\n")),
              ElementsAre("a @0: gpu_time=1.125"));
}

TEST(spreadsheet, numbers_read_as_their_locale_means_them) {
  EXPECT_EQ(cell_number("1,23E-05", 0), 1.23e-5);
  EXPECT_EQ(cell_number("12,5 %", 0), 0.125);
  EXPECT_EQ(cell_number("1.234.567", 0), 1234567);
  EXPECT_EQ(cell_number("1,234.5", 0), 1234.5);
  EXPECT_EQ(cell_number("1'234", 0), 1234);
  EXPECT_EQ(cell_number("1,234", ','), 1.234);
  EXPECT_EQ(cell_number("1,234", '.'), 1234);
  EXPECT_EQ(cell_number("1,234", 0), std::nullopt);
  EXPECT_EQ(cell_number("1.2.3", '.'), std::nullopt);
}
}  // namespace
}  // namespace photofinish::formats
