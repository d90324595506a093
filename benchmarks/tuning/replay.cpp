// Replays the tuner's search, and a random one, on a record from `photofinish tune --record`.
// Exits with 1 if the goal is missed, and with 2 on bad input.

#include "tune/replay.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <array>
#include <iostream>

namespace {
using namespace photofinish;

constexpr std::size_t most_bytes = 100'000'000;
constexpr std::size_t most_trials = 1000;
constexpr std::uint64_t seeds = 10;
constexpr int seeds_needed = 9;
constexpr double most_share_near_best = 0.02;  // beyond which luck alone would do

struct contender {
  const char* heading;
  tune::strategy kind;
  std::size_t outstanding;
  int quick_seeds = 0;
};

bool meets_goal(const tune::replay& record) {
  const auto allowed = record.size() / 10;
  const double share = static_cast<double>(record.near_best()) / static_cast<double>(record.size());
  std::cout << formatted(
      "{}, of which {} ({:.1f}%) within 1% of the best.\nTrials until one of those:\n\n",
      counted(record.size(), "variant"), record.near_best(), 100 * share);

  std::array contenders{contender{"Search", tune::strategy::model, 1},
                        contender{"Search, 16 at a time", tune::strategy::model, 16},
                        contender{"Random", tune::strategy::random, 1}};
  const auto most = std::max(most_trials, allowed);
  table trials{.headings = {"Seed"}};
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    auto& row = trials.rows.emplace_back(1, std::to_string(seed));
    for (auto& each : contenders) {
      const auto needed = record.trials_needed(each.kind, seed, most, each.outstanding);
      if (needed && *needed <= allowed) ++each.quick_seeds;
      row.push_back(needed ? std::to_string(*needed) : formatted("over {}", most));
    }
  }
  auto& totals = trials.rows.emplace_back(1, formatted("Within {}", allowed));
  for (const auto& each : contenders) {
    trials.headings.emplace_back(each.heading);
    totals.push_back(formatted("{} of {}", each.quick_seeds, seeds));
  }
  std::cout << join(trials.plain_lines(1), "\n") << "\n\n";

  if (share >= most_share_near_best) {
    std::cout << "Goal not shown: it needs a record with under 2% of its variants near the best.\n";
    return false;
  }
  const bool is_met = contenders.front().quick_seeds >= seeds_needed;
  std::cout << formatted("Goal {}: {} of {} seeds within a tenth of the trials.\n",
                         is_met ? "met" : "missed", seeds_needed, seeds);
  return is_met;
}
}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw bad_input("usage: tuning_replay RECORD.csv");
    return meets_goal(tune::replay(tune::read_record(read_file(argv[1], most_bytes), argv[1]))) ? 0
                                                                                                : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
