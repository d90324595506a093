#include "bisect/search.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <functional>
#include <random>

namespace photofinish::bisect {
namespace {
struct outcome {
  bracket left;
  std::size_t steps = 0;
};

outcome search(std::size_t commits, const std::function<finding(std::size_t)>& race) {
  findings known(commits + 1);
  known.front() = finding::unchanged;
  known.back() = finding::changed;
  std::size_t steps = 0;
  for (; const auto next = next_to_try(known); ++steps) {
    EXPECT_FALSE(known[*next]);
    known[*next] = race(*next);
  }
  return {.left = bracket_of(known), .steps = steps};
}

TEST(search, finds_any_culprit_in_the_fewest_steps) {
  for (std::size_t commits = 1; commits <= 70; ++commits) {
    for (std::size_t culprit = 1; culprit <= commits; ++culprit) {
      const auto [left, steps] = search(commits, [&](std::size_t at) {
        return at < culprit ? finding::unchanged : finding::changed;
      });
      EXPECT_EQ(left.unchanged, culprit - 1);
      EXPECT_EQ(left.changed, culprit);
      EXPECT_LE(steps, static_cast<std::size_t>(std::bit_width(commits - 1)));
    }
  }
}

TEST(search, one_skipped_commit_costs_two_steps_at_most) {
  for (std::size_t culprit = 1; culprit <= 32; ++culprit) {
    for (std::size_t broken = 1; broken < 32; ++broken) {
      const auto found = search(32, [&](std::size_t at) {
        if (at == broken) return finding::skipped;
        return at < culprit ? finding::unchanged : finding::changed;
      });
      EXPECT_LE(found.steps, 7U) << culprit << " " << broken;
    }
  }
}

TEST(search, brackets_a_gradual_change_as_closely_as_skipped_commits_allow) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const std::size_t commits = 1 + random() % 100;
    const std::size_t first = 1 + random() % commits;
    const std::size_t last = first + random() % (commits - first + 1);
    std::vector<finding> truth(commits + 1, finding::partly);
    for (std::size_t at = 0; at <= commits; ++at) {
      if (at < first) truth[at] = finding::unchanged;
      if (at >= last) truth[at] = finding::changed;
      if (at > 0 && at < commits && random() % 4 == 0) truth[at] = finding::skipped;
    }
    const auto found = search(commits, [&](std::size_t at) { return truth[at]; }).left;
    const auto best = bracket_of({truth.begin(), truth.end()});
    EXPECT_EQ(found.unchanged, best.unchanged) << "seed " << seed;
    EXPECT_EQ(found.changed, best.changed) << "seed " << seed;
  }
}

TEST(judge, measures_a_commit_against_the_whole_in_either_direction) {
  for (const double sign : {1, -1}) {
    const auto judged = [&](double value, double half_width) {
      return judge({.value = sign * value, .half_width = half_width},
                   {.value = sign * 0.2, .half_width = 0.002}, culprit_margin);
    };
    EXPECT_EQ(judged(0.02, 0.001), finding::unchanged);
    EXPECT_EQ(judged(-0.3, 0.01), finding::unchanged);
    EXPECT_EQ(judged(0.1, 0.01), finding::partly);
    EXPECT_EQ(judged(0.18, 0.01), finding::changed);
    EXPECT_EQ(judged(0, 0.15), finding::unsure);
    EXPECT_EQ(judged(0.2, 0.15), finding::unsure);
  }
}

TEST(judge, noise_as_large_as_the_change_hardly_ever_misleads) {
  int misled = 0;
  int right = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> round(0.05, 0.05);
    std::vector<double> log_ratios(32);
    for (auto& ratio : log_ratios) ratio = round(random);
    const auto found = judge(estimate::of(log_ratios, 0), {.value = 0.05}, culprit_margin);
    misled += found == finding::unchanged || found == finding::partly ? 1 : 0;
    right += found == finding::changed ? 1 : 0;
  }
  EXPECT_LE(misled, 2);
  EXPECT_GT(right, 800);
}
}  // namespace
}  // namespace photofinish::bisect
