#include "tune/policy_header.hpp"
#include "tuner/search/selection.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

namespace photofinish::tuner {
namespace {
TEST(Overridden, ReplacesAnAxisWhateverItsFlagsOrScope) {
  EXPECT_EQ(overridden({"-a", "T=I8", "-b", "copy", "--axis", "N[pow2]=20"}, {"-a", "N=7"}),
            (strings{"-a", "T=I8", "-a", "N=7", "-b", "copy"}));
}

TEST(Overridden, ReplacesBenchmarksTogetherAndOtherWordsTogether) {
  EXPECT_EQ(overridden({"small", "-a", "T=I8", "-b", "copy", "-a", "N=1"}, {"-b", "fill"}),
            (strings{"small", "-a", "T=I8", "-b", "fill"}));
  EXPECT_EQ(overridden({"small", "fast"}, {"odd"}), strings{"odd"});
}

TEST(BeyondSelection, LeavesOutWhatOnlyChoosesCells) {
  EXPECT_EQ(beyond_selection({"-a", "N=1", "--cold", "-b", "copy", "--benchmark_filter=4", "big"}),
            (strings{"--cold", "big"}));
}

TEST(SizesAmong, AreNewAndOddAndNeedNoMoreMemory) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<std::int64_t> seen{std::int64_t{256} << (random() % 50)};
    while (random() % 2 == 0) seen.push_back(1 + static_cast<std::int64_t>(random() % 100'000));
    const auto sizes = sizes_among(seen);
    ASSERT_FALSE(sizes.empty());
    for (const auto size : sizes) {
      EXPECT_FALSE(std::has_single_bit(static_cast<std::uint64_t>(size)));
      EXPECT_EQ(std::ranges::count(seen, size), 0);
      EXPECT_LT(size, std::ranges::max(seen));
    }
  }
}

TEST(WithoutEntries, StaysTheSameUnderAnyRewritingButNotUnderOtherEdits) {
  const std::string text =
      "entry all[] = {\r\n  // %ENTRY% {@sm@, {@x@}},\r\n  {75, {1}}  // the fallback\r\n};\r\n";
  tune::policy_header header(text, "tuning.hpp", tune::read_space("// %RANGE% X x 1:99:1", ""), {});
  std::mt19937_64 random(2);
  for (int step = 0; step < 30; ++step) {
    header.set({std::to_string(70 + random() % 10)}, {static_cast<std::int64_t>(random() % 99)},
               "A remark.");
    ASSERT_EQ(without_entries(header.text(), ""), without_entries(text, ""));
  }
  EXPECT_NE(without_entries(text + "int more;", ""), without_entries(text, ""));
}
}  // namespace
}  // namespace photofinish::tuner
