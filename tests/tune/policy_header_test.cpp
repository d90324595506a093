#include "tune/policy_header.hpp"

#include "expectations.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace photofinish::tune {
namespace {
policy_header header_of(const std::string& text) {
  return {text,
          "tuning.hpp",
          read_space("// %RANGE% THREADS threads 32:1024:32\n// %RANGE% PACKS packs 1:8:1", "b.cu"),
          {"T{ct}", "item_bytes"}};
}

std::string table_of(const std::string& entries) {
  return "constexpr entry entries[] = {\n"
         "    // %ENTRY% {@sm@, @item_bytes@, {@threads@, @packs@}},\n" +
         entries + "};\nconstexpr entry others[] = {\n    {90, 4, {1, 1}},\n};\n";
}

std::string after_setting(const std::string& text, const entry_key& key,
                          const std::string& comment = "New.") {
  auto header = header_of(text);
  header.set(key, {512, 3}, comment);
  return header.text();
}

const std::string fallback_entry = "    // Not tuned.\n    {75, 0, {256, 2}},\n";
const std::string new_entry = "    // New.\n    {90, 4, {512, 3}},\n";

TEST(policy_header, rewrites_only_the_values_and_the_comment_of_one_entry) {
  const std::string next = "    // {90, 4, {7, 7}}, was slower\n    {90, 8, {64, 1}},\n";
  EXPECT_EQ(after_setting(table_of(fallback_entry + "    // Old,\n    // and long.\n" +
                                   "    {90,  4u, {4 * 32 /* warps */, 1}},  // mine\n" + next),
                          {"90", "4"}),
            table_of(fallback_entry +
                     "    // New.\n    {90,  4u, {512 /* warps */, 3}},  // mine\n" + next));
}

TEST(policy_header, adds_an_entry_in_the_order_that_the_table_has) {
  const std::string newer = "    {100, 1, {64, 1}},\n";
  EXPECT_EQ(after_setting(table_of(""), {"90", "4"}), table_of(new_entry));
  EXPECT_EQ(after_setting(table_of(fallback_entry + newer), {"90", "4"}),
            table_of(fallback_entry + new_entry + newer));
  EXPECT_EQ(after_setting(table_of(newer + fallback_entry), {"90", "4"}),
            table_of(newer + new_entry + fallback_entry));
  EXPECT_EQ(after_setting(table_of("    {75, 0, {256, 2}}  // last\n"), {"90", "4"}),
            table_of("    {75, 0, {256, 2}},  // last\n" + new_entry));
}

TEST(policy_header, keeps_a_byte_order_mark_and_line_endings) {
  const auto as_on_windows = [](const std::string& text) {
    return "\xEF\xBB\xBF" + join(split(text, '\n'), "\r\n");
  };
  EXPECT_EQ(after_setting(as_on_windows(table_of(fallback_entry)), {"90", "4"}),
            as_on_windows(table_of(fallback_entry + new_entry)));
}

TEST(policy_header, writes_named_constants_under_a_wrapped_marker) {
  const std::string start =
      "// %ENTRY% constexpr policy sm@sm@_@sizeof(T)@{.threads = @THREADS@,\n"
      "// .packs = @packs@};\n"
      "constexpr policy small_fallback{.threads = 32, .packs = 1};\n"
      "constexpr policy sm80_8{.threads = 64,\n"
      "                        .packs = 1};\n";
  const std::string end = "\nconstexpr policy choose() { return sm80_8; }\n";
  const auto header = header_of(start + end);
  EXPECT_THAT(header.key_axes(), testing::ElementsAre("T{ct}"));
  const auto key = header.key_for(90, {{"T{ct}", "F64"}});
  EXPECT_EQ(header.describe(key), "sm=90 sizeof(T)=8");
  EXPECT_EQ(header.starting_point(key), (variant{64, 1}));
  EXPECT_EQ(after_setting(start + end, key),
            start + "// New.\nconstexpr policy sm90_8{.threads = 512, .packs = 3};\n" + end);
}

TEST(policy_header, starts_from_the_nearest_entry_that_is_not_newer) {
  const auto header =
      header_of(table_of(fallback_entry + "    {80, 4, {64, 1}},\n    {100, 8, {96, 5}},\n"));
  EXPECT_EQ(header.starting_point({"90", "4"}), (variant{64, 1}));
  EXPECT_EQ(header.starting_point({"90", "8"}), (variant{256, 2}));
  EXPECT_FALSE(header.starting_point({"70", "4"}));
}

TEST(policy_header, keeps_any_comment_a_comment) {
  EXPECT_EQ(after_setting(table_of(""), {"90", "4"}, "a\n#error b\\"),
            table_of("    // a #error b\\.\n    {90, 4, {512, 3}},\n"));
}

TEST(policy_header, offers_the_newest_values_before_the_axes_are_known) {
  const auto knobs = read_space("// %RANGE% X x 1:9:1", "b.cu");
  const std::string text =
      "// %ENTRY% {@sm@, @sizeof(T)@, @x@},\n{75, 0, 1},\n{90, 1, 2},\n{90, 4, 3},\n{120, 4, 4},";
  EXPECT_EQ(newest_values(text, knobs, 100), (std::vector<variant>{{2}, {3}}));
  EXPECT_EQ(newest_values(text, knobs, 80), std::vector<variant>{{1}});
  EXPECT_TRUE(newest_values(text, knobs, 70).empty());
  EXPECT_TRUE(newest_values("int no_layout;", knobs, 90).empty());
}

TEST(policy_header, names_the_line_and_the_cause_of_a_mistake) {
  const std::map<std::string, std::string> causes{
      {"int a;", " has no comment that shows the layout"},
      {"// %ENTRY% {@sm@, @threads@},", ":1: the layout has no @packs@"},
      {"// %ENTRY% {@size@, @threads@, @packs@},", ":1: there is no knob or axis 'size'"},
      {table_of("") + table_of(""), ":8: this layout and that on line 2 both fit"},
      {table_of("{90, 4, {1}},\n"), ":3: this entry does not follow the layout on line 2"},
      {table_of(new_entry + new_entry), ":6: the entry on line 4 has the same key"},
  };
  for (const auto& mistake : causes) {
    EXPECT_TRUE(
        throws_saying<bad_input>("tuning.hpp" + mistake.second, [&] { header_of(mistake.first); }));
  }
  EXPECT_TRUE(throws_saying<bad_input>("rename the knob 'sm'", [] {
    return policy_header("// %ENTRY% {@sm@, @S@},", "h", read_space("// %VALUES% S sm 1", "b"), {});
  }));
  EXPECT_TRUE(throws_saying<bad_input>(
      "cannot hold", [] { header_of(table_of("")).key_for(90, {{"item_bytes", "4}, {"}}); }));
}

TEST(policy_header, depends_only_on_the_last_values_set_for_each_key) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 8; ++round) {
    auto header = header_of(table_of(fallback_entry));
    std::map<std::pair<int, int>, std::pair<variant, std::string>> latest;
    const auto set = [](policy_header& edited, const auto& entry) {
      edited.set({std::to_string(entry.first.first), std::to_string(entry.first.second)},
                 entry.second.first, entry.second.second);
    };
    for (int step = 0; step < 12; ++step) {
      const std::pair<int, int> key{80 + 10 * (random() % 3), 1 << random() % 5};
      latest[key] = {{static_cast<std::int64_t>(random() % 2000) - 1000, step},
                     join(std::vector<std::string>(random() % 50, "gain"), " ")};
      set(header, *latest.find(key));
    }
    auto direct = header_of(table_of(fallback_entry));
    for (const auto& entry : latest) set(direct, entry);
    ASSERT_EQ(header.text(), direct.text());
    ASSERT_EQ(header.entries().size(), latest.size() + 1);
    for (const auto& line : split(header.text(), '\n')) ASSERT_LE(line.size(), 100U);
  }
}
}  // namespace
}  // namespace photofinish::tune
