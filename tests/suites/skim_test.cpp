#include "suites/skim.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

namespace photofinish::suites {
namespace {
using testing::ElementsAre;

suite_state state_of(std::vector<results::axis_value> axes, bool on_base = true) {
  return {
      .id = {.benchmark = "b", .axes = std::move(axes)},
      .position = {.base = on_base ? std::optional<std::size_t>(0) : std::nullopt, .target = 0}};
}

std::vector<std::string> skimmed(std::vector<suite_state> states) {
  skim(states, [](const auto& id) { return id; });
  std::vector<std::string> names(states.size());
  std::ranges::transform(states, names.begin(),
                         [](auto& state) { return describe_axes(state.id); });
  return names;
}

std::vector<suite_state> along(const std::vector<std::string>& values) {
  std::vector<suite_state> states(values.size());
  std::ranges::transform(values, states.begin(),
                         [](auto& value) { return state_of({{"n", value}}); });
  return states;
}

TEST(skim, goes_by_size_for_numbers_and_by_order_for_the_rest) {
  EXPECT_THAT(skimmed(along({"30", "1000", "2", "400", "0.5"})),
              ElementsAre("n=30", "n=1000", "n=0.5"));
  EXPECT_THAT(skimmed(along({"U8", "I16", "F32", "I64", "F64"})),
              ElementsAre("n=U8", "n=F32", "n=F64"));
}

TEST(skim, keeps_a_value_that_only_one_side_has) {
  auto states = along({"1", "3", "4", "5", "6"});
  states.push_back(state_of({{"n", "2"}}, false));
  EXPECT_THAT(skimmed(states), ElementsAre("n=1", "n=4", "n=6", "n=2"));
}

TEST(skim, covers_both_ends_of_every_axis_however_sparse_the_grid) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<suite_state> states(1 + random() % 40);
    for (auto& state : states) {
      state =
          state_of({{"x", std::to_string(random() % 10)}, {"y", std::to_string(random() % 10)}});
    }
    const auto ends = [&](std::size_t axis) {
      std::set<std::string> values;
      for (const auto& state : states) values.insert(state.id.axes[axis].value);
      return std::pair(*values.begin(), *values.rbegin());
    };
    const auto before = std::pair(ends(0), ends(1));
    const auto count = states.size();
    const auto left_out = skim(states, [](const auto& id) { return id; });
    ASSERT_EQ(left_out.empty(), states.size() == count);
    ASSERT_EQ(std::pair(ends(0), ends(1)), before);
  }
}
}  // namespace
}  // namespace photofinish::suites
