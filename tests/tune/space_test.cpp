#include "tune/space.hpp"

#include "expectations.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <array>

namespace photofinish::tune {
namespace {
using testing::ElementsAre;

TEST(space, reads_ranges_as_cccl_writes_them) {
  const auto variants = read_space(
      "#include <nvbench_helper.cuh>\n"
      "// %RANGE% TUNE_ITEMS ipt 7:9:1\n"
      "// %RANGE% TUNE_THREADS tpb 128:200:32\n"
      "// %VALUES% TUNE_LOAD ld 4, -1,4  // any order\n",
      "sum.cu");
  ASSERT_EQ(variants.knobs.size(), 3U);
  EXPECT_THAT(variants.knobs[0].values, ElementsAre(7, 8, 9));
  EXPECT_THAT(variants.knobs[1].values, ElementsAre(128, 160, 192));
  EXPECT_THAT(variants.knobs[2].values, ElementsAre(-1, 4));
  EXPECT_THAT(read_space("// %RANGE% A a 0:0:0", "b.cu").knobs[0].values, ElementsAre(0));
  EXPECT_EQ(variants.name_of({7, 160, -1}), "ipt_7.tpb_160.ld_-1");
  EXPECT_EQ(variants.variant_named("ipt_7.tpb_160.ld_-1"), (variant{7, 160, -1}));
  EXPECT_FALSE(variants.variant_named("tpb_160.ipt_7.ld_4"));
  EXPECT_THAT(variants.definitions({7, 160, -1}),
              ElementsAre("-DTUNE_ITEMS=7", "-DTUNE_THREADS=160", "-DTUNE_LOAD=-1"));
}

TEST(space, reads_a_source_however_it_was_saved_or_spaced) {
  for (const auto* source : {
           "// %RANGE% A a 1:3:1\n// %REQUIRE% a != 2\n",
           "\xEF\xBB\xBF// %RANGE% A a 1:3:1\r\n// %REQUIRE% A != 2",
           "//%REQUIRE% a!=2\r\t//\t%RANGE%\tA  a  1 : 3 : 1 \r",
           "//\u00A0%RANGE%\u00A0A a 1:3:1\n// %REQUIRE% a\u00A0!= 2\n",
           "// %RANGE% A a 1:3:1\n// // %RANGE% B b 1:2:1\n// %REQUIRE% a != 2 // slow\n",
           "/// %VALUES% A a 1,3\n// See %RANGE% and %REQUIRE% in the manual.\n",
       }) {
    EXPECT_EQ(read_space(source, "b.cu").list(10), (std::vector<variant>{{1}, {3}})) << source;
  }
}

TEST(space, names_the_line_and_the_cause_of_a_mistake) {
  const std::map<std::string, std::string> causes{
      {"%RANGE% B b 1:4", "expected %RANGE% MACRO name low:high:step"},
      {"%RANGE% B 1:4:1", "expected %RANGE% MACRO name low:high:step"},
      {"%RANGE% B b 1:4:0", "the step must be positive"},
      {"%RANGE% B b 4:1:1", "the range is empty"},
      {"%RANGE% B b 1:4.5:1", "'4.5' is not a decimal integer"},
      {"%RANGE% B b -9223372036854775808:9223372036854775807:1", "a knob may have 100000 values"},
      {"%RANGE% B;rm b 1:2:1", "a knob's macro and name are made of"},
      {"%VALUES% B a 1,2", "'a' is declared twice"},
      {"%VALUES% B b", "expected %VALUES%"},
      {"%VALUES% B b 1 2", "'1 2' is not a decimal integer"},
      {"%REQUIRE% b > 1", "there is no knob 'b'"},
      {"%REQUIRE% a = 1", "expected an operator at '= 1'"},
      {"%REQUIRE% (a > 1", "expected ')' at the end"},
      {"%REQUIRE% a > 3", "no variant was found"},
      {"%REQUIRE% " + std::string(40, '(') + "a", "nested over 32 deep"},
      {"%REQUIRE% " + std::string(2001, '1'), "over 2000 characters"},
  };
  for (const auto& mistake : causes) {
    EXPECT_TRUE(throws_saying<bad_input>("b.cu:2: " + mistake.second, [&] {
      read_space("// %RANGE% A a 1:3:1\n// " + mistake.first, "b.cu");
    }));
  }
  EXPECT_TRUE(throws_saying<bad_input>("declares no knob", [] { read_space("int a;", "b.cu"); }));
  EXPECT_TRUE(throws_saying<bad_input>("UTF-16", [] { read_space({"/\0/\0", 4}, "b.cu"); }));
}

TEST(expression, agrees_with_the_compiler) {
  EXPECT_EQ(constant_value("2 + 3 * 4 - 7 / 2 % 2"), 2 + 3 * 4 - 7 / 2 % 2);
  EXPECT_EQ(constant_value("1 << 2 + 1 | 6 & 3 ^ 1"), (1 << (2 + 1)) | ((6 & 3) ^ 1));
  EXPECT_EQ(constant_value("-7 / 2 * 10 + -7 % 2"), -7 / 2 * 10 + -7 % 2);
  EXPECT_EQ(constant_value("0 ? 1 : 0 ? 2 : ~3"), ~3);
  EXPECT_EQ(constant_value("0x1Fu + 0b11 + 010 + 1'000L"), 0x1F + 0b11 + 010 + 1'000);
  EXPECT_EQ(constant_value("1 || 1 / 0 && !true"), 1);
  for (const auto* undefined : {"1 / 0", "1 << 63", "1 >> -1", "9223372036854775807 + 1"}) {
    EXPECT_FALSE(constant_value(undefined)) << undefined;
  }
}

std::string random_expression(std::mt19937_64& random, int depth) {
  constexpr std::array leaves{"a", "b", "c", "a", "b", "0", "2", "-3", "4611686018427387904"};
  constexpr std::array signs{"+",  "-",  "*",  "/", "%", "<<", ">>", "<",  "<=",   ">",
                             ">=", "==", "!=", "&", "^", "|",  "&&", "||", "? c :"};
  if (depth == 0 || random() % 5 == 0) return leaves[random() % leaves.size()];
  auto text = "(" + random_expression(random, depth - 1) + " ";
  text += signs[random() % signs.size()];
  return text + " " + random_expression(random, depth - 1) + ")";
}

TEST(space, pruning_loses_no_variant_and_admits_no_other) {
  const auto unconstrained = read_space(
      "// %RANGE% A a -2:2:1\n// %VALUES% B b -9,0,1,64\n// %RANGE% C c 0:2:1\n", "b.cu");
  const auto all = unconstrained.list(100).value_or(std::vector<variant>());
  ASSERT_EQ(all.size(), 60U);
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    const auto rule = random_expression(random, 3);
    auto variants = unconstrained;
    variants.constraints.push_back(expression(rule, {{"a", 0}, {"b", 1}, {"c", 2}}));
    auto allowed = all;
    std::erase_if(allowed, [&](const variant& values) { return !variants.allows(values); });
    ASSERT_EQ(variants.list(100), allowed) << rule;
    if (allowed.empty()) continue;
    ASSERT_TRUE(variants.allows(variants.draw(random).value_or(variant()))) << rule;
  }
}
}  // namespace
}  // namespace photofinish::tune
