#include "ci/matrix/plan.hpp"

#include "ci/limits.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ci {
std::string planned_job::github_name() const {
  if (full_name.size() <= limits::github_job_name) return full_name;
  const auto ending = "… #" + id;
  const auto width = limits::github_job_name - std::min(ending.size(), limits::github_job_name / 2);
  return cut_into_lines(full_name, width).front() + ending;
}

std::vector<runner_count> runner_counts(const plan& planned) {
  std::map<std::string, std::size_t> by_runner;
  for (const auto& job : planned.jobs) ++by_runner[job.runner];
  std::vector<runner_count> counts;
  counts.reserve(by_runner.size());
  for (const auto& [runner, jobs] : by_runner) counts.push_back({runner, jobs});
  std::ranges::stable_sort(counts, std::greater(), &runner_count::jobs);
  return counts;
}
}  // namespace photofinish::ci
