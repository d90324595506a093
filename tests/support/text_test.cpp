#include "support/text.hpp"
#include "expectations.hpp"
#include "support/pattern.hpp"
#include "support/process.hpp"
#include "support/table.hpp"
#include "support/units.hpp"

#include <random>

namespace photofinish {
namespace {
TEST(Durations, ReadAsPeopleTypeThem) {
  for (const char* text :
       {"90", "90s", " 90 s ", "1.5m", "1.5 min", "1m30s", "1m 30s", "90000ms"}) {
    EXPECT_DOUBLE_EQ(parse_duration(text), 90) << text;
  }
  EXPECT_DOUBLE_EQ(parse_duration("1h30m"), 5400);
}

TEST(Durations, AreRefusedWhenUnclear) {
  for (const char* text : {"", "0", "-5", "soon", "5x", "1,5m", "1m30", "nan", "inf", "m"}) {
    EXPECT_THROW(parse_duration(text), bad_input) << text;
  }
}

TEST(Percentages, TakeAnOptionalSign) {
  EXPECT_DOUBLE_EQ(parse_percent("0.5"), 0.005);
  EXPECT_DOUBLE_EQ(parse_percent("2%"), 0.02);
  for (const char* text : {"0", "-1", "100", "0,5", "nan", "%"}) {
    EXPECT_THROW(parse_percent(text), bad_input) << text;
  }
}

TEST(Figures, KeepTheirDigitsAcrossUnits) {
  EXPECT_EQ(format_time(3.648e-6), "3.648 µs");
  EXPECT_EQ(format_time(0.5571), "557.1 ms");
  EXPECT_EQ(format_time(12.345678), "12.35 s");
  EXPECT_EQ(format_duration(185), "3m 05s");
  EXPECT_EQ(format_change(0.031), "+3.1%");
  EXPECT_EQ(format_change(-0.0042), "-0.42%");
  EXPECT_EQ(format_magnitude(2.954e12), "2.95 T");
}

TEST(ShellWords, ReachARealShellUnchanged) {
  std::mt19937 random(1);
  const std::string alphabet = "a '\"\\$`*;&|(){}<>!#~\n\t-=\xC3\xA9";
  std::vector<std::string> words{"printf", "%s\\0", ""};
  std::string expected(1, '\0');
  for (int i = 0; i < 200; ++i) {
    auto& word = words.emplace_back(random() % 8, ' ');
    for (char& c : word) c = alphabet[random() % alphabet.size()];
    expected += word + '\0';
  }
  EXPECT_EQ(run_and_capture({.arguments = shell_arguments(shell_line(words))}).output, expected);
}

TEST(Printable, BlanksJustTheCharactersThatControlATerminalOrTheDirectionOfText) {
  for (unsigned code = 0; code < 0x3000; ++code) {
    const auto tail = [&](int shift) { return static_cast<char>(0x80 | (code >> shift & 0x3F)); };
    std::string text{static_cast<char>(code)};
    if (code >= 0x80) text = {static_cast<char>(0xC0 | code >> 6), tail(0)};
    if (code >= 0x800) text = {static_cast<char>(0xE0 | code >> 12), tail(6), tail(0)};
    const auto within = [&](unsigned low, unsigned high) { return low <= code && code <= high; };
    const bool controls = within(0, 0x1F) || within(0x7F, 0x9F) || code == 0x61C ||
                          within(0x200E, 0x200F) || within(0x2028, 0x202E) ||
                          within(0x2066, 0x2069);
    ASSERT_EQ(printable("a" + text + "b"), "a" + (controls ? " " : text) + "b") << code;
  }
  EXPECT_EQ(printable("cut \xE2\x80"), "cut \xE2\x80");
}

TEST(Markdown, ShowsUsersTextAsText) {
  EXPECT_EQ(markdown_text("<script>a|b*c"), R"(\<script\>a\|b\*c)");
  EXPECT_EQ(markdown_text("row_width _x_"), R"(row_width \_x\_)");
  EXPECT_EQ(markdown_text("a\nb"), "a b");
  EXPECT_EQ(markdown_code("a`b"), "`` a`b ``");
}

TEST(Tables, AlignByCharacters) {
  const table times{.headings = {"a|b", "time"}, .rows = {{"x", "3.0 µs"}}};
  EXPECT_EQ(times.markdown(), "| a\\|b |  time  |\n|------|--------|\n|    x | 3.0 µs |\n");
  EXPECT_EQ(times.plain_lines(1), (std::vector<std::string>{"a|b    time", "x    3.0 µs"}));
}

TEST(Shortening, KeepsBothEndsAndWholeCharacters) {
  EXPECT_EQ(shortened("µµµµµxyz", 5), "µµ…yz");
  EXPECT_EQ(shortened("short", 5), "short");
}

TEST(WideCharacters, TakeTwoColumns) {
  EXPECT_EQ(display_width("排序 µs…😀"), 10);
  EXPECT_EQ(character_count("排序 µs…😀"), 7);
  EXPECT_EQ(padded("排序", 6, alignment::right), "  排序");
  EXPECT_EQ(shortened("基数排序的时间", 8), "基…时间");
  EXPECT_EQ(shortened("基数排序的时间", 7), "基…间");
  EXPECT_EQ(cut_into_lines("a基数排", 4), (std::vector<std::string>{"a基", "数排"}));
  EXPECT_EQ(cut_into_lines("基数", 1), (std::vector<std::string>{"基", "数"}));
}

TEST(WideCharacters, NeverOverflowTheirRoom) {
  const std::vector<std::string> characters{"a", " ", "µ", "…", "排", "😀"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto left = random() % 20; left > 0; --left) text += characters[random() % 6];
    const std::size_t width = 2 + random() % 20;
    ASSERT_LE(display_width(shortened(text, width)), width) << text;
    const auto lines = cut_into_lines(text, width);
    ASSERT_EQ(join(lines, ""), text);
    for (const auto& line : lines) ASSERT_LE(display_width(line), width) << text;
  }
}

TEST(UnknownNames, GetASuggestionOrTheChoices) {
  EXPECT_EQ(not_among("suite", "strngs", {"join", "strings"}),
            "there is no suite 'strngs'. Did you mean 'strings'?");
  EXPECT_EQ(not_among("suite", "x", {"join", "strings"}),
            "there is no suite 'x'. Choose from: join, strings.");
}

TEST(Patterns, MatchWholeNames) {
  const auto matches = whole_name_matcher("copy|copy_n|sum.*");
  EXPECT_TRUE(matches("copy_n"));
  EXPECT_TRUE(matches("sum_rows"));
  EXPECT_FALSE(matches("copy_if"));
  EXPECT_FALSE(matches("checksum"));
  EXPECT_TRUE(
      throws_saying<bad_input>("not a regular expression", [] { whole_name_matcher("("); }));
}
}  // namespace
}  // namespace photofinish
