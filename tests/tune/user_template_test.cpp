#include "tune/user_template.hpp"

#include "expectations.hpp"
#include "support/error.hpp"

namespace photofinish::tune {
namespace {
std::string rendered(const std::string& text, const std::string& type = "I16") {
  const user_template layout(text, "cub.in", read_space("// %RANGE% TUNE_ITEMS ipt 7:24:1", "b.cu"),
                             {"T{ct}", "Offset type"});
  return layout.render({.sm = 90,
                        .axes = {{"T{ct}", type}, {"Offset type", "@ipt@"}},
                        .values = {12},
                        .mean_speedup = 1.25,
                        .worst_speedup = 0.9991});
}

TEST(user_template, fills_in_the_winner_and_its_types) {
  EXPECT_EQ(rendered("// @variant@ @mean@ @worst@ @T@\nsm@sm@<_@sizeof(T)@>{@ipt@, @TUNE_ITEMS@}"),
            "// ipt_12 1.250 0.999 I16\nsm90<_2>{12, 12}\n");
}

TEST(user_template, leaves_other_text_as_it_is) {
  EXPECT_EQ(rendered("\xEF\xBB\xBF/// @brief a@@b\r\n@Offset_type@"),
            "/// @brief a@b\r\n@ipt@\r\n");
}

TEST(user_template, names_the_cause_of_a_mistake) {
  EXPECT_TRUE(throws_saying<bad_input>("cub.in:2: there is no placeholder 'items'",
                                       [] { rendered("\n@items@"); }));
  EXPECT_TRUE(throws_saying<bad_input>("cub.in is empty", [] { rendered(""); }));
  EXPECT_TRUE(throws_saying<bad_input>("the size of the type 'pair' is not known",
                                       [] { rendered("@sizeof(T)@", "pair"); }));
}
}  // namespace
}  // namespace photofinish::tune
