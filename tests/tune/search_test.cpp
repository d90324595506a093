#include "tune/search.hpp"

#include "expectations.hpp"
#include "support/error.hpp"
#include "tune/landscapes.hpp"
#include "tune/replay.hpp"

#include <cmath>
#include <set>

namespace photofinish::tune {
namespace {
space small_space() {
  return read_space("// %RANGE% A a 1:6:1\n// %RANGE% B b 1:6:1\n// %REQUIRE% a != b", "b.cu");
}

double peak_at(const variant& best, const variant& values) {
  double loss = 1;
  for (std::size_t k = 0; k < best.size(); ++k) {
    loss += std::pow(std::log2(static_cast<double>(values[k]) / static_cast<double>(best[k])), 2);
  }
  return 1 / loss;
}

/// With up to four outstanding, told in any order, some failed and some with nonsense for a score.
std::vector<variant> all_proposals(strategy kind, std::uint64_t seed) {
  const auto seeker = make_search(kind, small_space(), seed);
  std::mt19937_64 random(0);
  const std::vector<scores> results{{}, {{"x", 1}}, {{"x", 2}, {"y", NAN}}, {{"x", 3}, {"y", 1}}};
  std::vector<variant> proposed;
  std::vector<variant> outstanding;
  while (const auto next = seeker->ask()) {
    proposed.push_back(*next);
    outstanding.push_back(*next);
    if (outstanding.size() < 4) continue;
    std::swap(outstanding[random() % 4], outstanding.back());
    seeker->tell(outstanding.back(), results[random() % results.size()]);
    outstanding.pop_back();
  }
  return proposed;
}

TEST(search, proposes_each_variant_once_in_an_order_that_the_seed_sets) {
  for (const auto* name : {"model", "random", "exhaustive"}) {
    auto proposed = all_proposals(strategy_named(name), 1);
    EXPECT_EQ(proposed, all_proposals(strategy_named(name), 1));
    EXPECT_NE(proposed, all_proposals(strategy_named(name), 2));
    std::ranges::sort(proposed);
    EXPECT_EQ(proposed, small_space().list(100));
  }
  EXPECT_TRUE(throws_saying<bad_input>("'model'", [] { strategy_named("modle"); }));
}

TEST(search, starts_from_the_given_variants_and_skips_those_that_others_tried) {
  const auto seeker = make_search(strategy::model, small_space(), 1, {{2, 2}, {9, 3}, {1, 2}});
  seeker->tell({1, 2}, {{"x", 1}});
  seeker->reserve({1, 3});
  EXPECT_EQ(seeker->ask(), (variant{6, 3}));
  std::set<variant> rest;
  while (const auto next = seeker->ask()) rest.insert(*next);
  EXPECT_EQ(rest.size(), 27U);
  EXPECT_FALSE(rest.contains({1, 2}) || rest.contains({1, 3}));
}

TEST(search, finds_the_best_of_each_group) {
  const auto variants = read_space("// %RANGE% A a 1:24:1\n// %RANGE% B b 32:1024:32", "b.cu");
  const variant narrow{16, 128};
  const variant wide{3, 640};
  const auto seeker = make_search(strategy::model, variants, 1);
  double best_narrow = 0;
  double best_wide = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const auto next = seeker->ask().value_or(variant{1, 32});
    seeker->tell(next, {{"I8", peak_at(narrow, next)}, {"I64", peak_at(wide, next)}});
    best_narrow = std::max(best_narrow, peak_at(narrow, next));
    best_wide = std::max(best_wide, peak_at(wide, next));
  }
  EXPECT_GT(best_narrow, 0.99);
  EXPECT_GT(best_wide, 0.99);
}

TEST(search, climbs_in_a_space_too_large_to_list_and_avoids_what_fails) {
  const auto variants = read_space(
      "// %RANGE% A a 7:24:1\n// %RANGE% B b 128:1024:32\n// %RANGE% C c 4:2048:4\n"
      "// %RANGE% D d 5:1200:5\n// %REQUIRE% a * b <= 16384",
      "b.cu");
  const auto seeker = make_search(strategy::model, variants, 1);
  double best = 0;
  int late_failures = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const auto next = seeker->ask().value_or(variant());
    ASSERT_TRUE(variants.allows(next));
    const double score = next[1] > 512 ? 0 : peak_at({12, 256, 600, 400}, next);
    seeker->tell(next, score > 0 ? scores{{"x", score}} : scores{});
    best = std::max(best, score);
    if (score == 0 && trial >= 30) ++late_failures;
  }
  EXPECT_GT(best, 0.95);
  EXPECT_LE(late_failures, 5);  // half of the space fails
  EXPECT_TRUE(throws_saying<bad_input>("takes up to 200000 variants",
                                       [&] { make_search(strategy::exhaustive, variants, 1); }));
}

TEST(search, needs_under_a_tenth_of_the_trials_where_luck_rarely_does) {
  int found_by_model = 0;
  int found_by_luck = 0;
  for (std::uint64_t seed = 0; seed < 21; ++seed) {
    const replay made_up(landscape(static_cast<int>(seed % landscape_kinds), 1000 + seed));
    ASSERT_LT(made_up.near_best() * 50, made_up.size());
    if (made_up.trials_needed(strategy::model, seed, made_up.size() / 10)) ++found_by_model;
    if (made_up.trials_needed(strategy::random, seed, made_up.size() / 10)) ++found_by_luck;
  }
  EXPECT_GE(found_by_model, 18);
  EXPECT_LE(found_by_luck, 10);
}
}  // namespace
}  // namespace photofinish::tune
