#include "tuner/search/first_builds.hpp"

#include "support/cpu.hpp"
#include "tune/policy_header.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
// One for the program that is being timed, and one for those that are starting.
constexpr std::size_t cores_kept_for_looks = 2;
}  // namespace

std::size_t jobs_for(const request& asked, bool is_timed_on_gpu) {
  const auto cores = usable_cores();
  const auto kept = is_timed_on_gpu && asked.slurm_jobs == 0 ? cores_kept_for_looks : 0;
  return asked.jobs.value_or(cores > kept ? cores - kept : 1);
}

double build_timeout(const built_program& base) { return std::max(60.0, 20 * base.seconds); }

std::vector<variant> opening_variants(const request& asked, const tune::space& variants,
                                      std::string_view header, int sm, std::size_t count) {
  count = std::min(count, asked.most_variants.value_or(count));
  auto starts = tune::newest_values(header, variants, sm);
  starts.resize(std::min(starts.size(), (count + 1) / 2));
  const auto search = tune::make_search(asked.chosen_strategy(), variants, asked.seed, starts);
  std::vector<variant> opening;
  while (opening.size() < count) {
    const auto next = search->ask();
    if (!next) break;
    opening.push_back(*next);
  }
  return opening;
}
}  // namespace photofinish::tuner
