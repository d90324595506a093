#include "ci/summary/summary.hpp"

#include "ci/natural_order.hpp"
#include "report/phrases.hpp"
#include "saved/saved.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace photofinish::ci {
namespace {
/// Only passes and failures are evidence: a value whose jobs never ended clears no other.
void assign_blame(tag_block& block) {
  std::size_t failing = 0;
  std::size_t sound = 0;
  for (std::size_t at = 0; at < block.values.size(); ++at) {
    const auto& of_value = block.values[at].of_jobs;
    if (of_value.count(outcome::failed) > 0) {
      ++failing;
      block.blamed = at;
    } else if (of_value.count(outcome::passed) > 0) {
      ++sound;
    }
  }
  if (failing == 0) return;
  block.standing = failing == 1 ? tag_standing::blamed : tag_standing::some_values_fail;
  if (sound == 0) block.standing = tag_standing::every_value_fails;
}

std::vector<tag_block> tag_blocks(const summary& run, const std::vector<std::size_t>& jobs) {
  struct tag_tally {
    figures of_jobs;
    std::map<std::string, figures> by_value;
  };
  std::map<std::string, tag_tally> tallies;
  for (const auto job : jobs) {
    for (const auto& [tag, value] : run.planned.jobs[job].tags) {
      auto& tally = tallies[tag];
      tally.of_jobs.add(run.results.of_matrix[job]);
      tally.by_value[value].add(run.results.of_matrix[job]);
    }
  }
  tallies.erase("project");
  std::vector<tag_block> blocks;
  for (const auto& [tag, tally] : tallies) {
    auto& block = blocks.emplace_back(tag, tally.of_jobs);
    for (const auto& [value, of_jobs] : tally.by_value) block.values.push_back({value, of_jobs});
    std::ranges::sort(block.values, in_natural_order, &value_figures::value);
    assign_blame(block);
  }
  std::ranges::stable_sort(blocks, {}, &tag_block::standing);
  return blocks;
}

std::vector<project_summary> project_summaries(const summary& run) {
  std::map<std::string, std::vector<std::size_t>> jobs_by_project;
  for (std::size_t job = 0; job < run.planned.jobs.size(); ++job) {
    jobs_by_project[run.planned.jobs[job].tags.at("project")].push_back(job);
  }
  std::vector<project_summary> projects;
  for (const auto& [name, jobs] : jobs_by_project) {
    auto& project = projects.emplace_back(name, figures(), tag_blocks(run, jobs));
    for (const auto job : jobs) project.of_jobs.add(run.results.of_matrix[job]);
  }
  std::ranges::stable_sort(projects, std::greater(), [](const project_summary& project) {
    return std::pair(project.of_jobs.count(outcome::failed), project.of_jobs.jobs);
  });
  return projects;
}

std::optional<seconds> wall_time_of(const std::vector<job_result>& jobs) {
  std::optional<time_span> whole;
  for (const auto& job : jobs) {
    if (!job.time) continue;
    const auto so_far = whole.value_or(*job.time);
    whole = {std::min(so_far.start, job.time->start), std::max(so_far.end, job.time->end)};
  }
  return whole ? std::optional(whole->length()) : std::nullopt;
}

race_verdict read_race(const std::string& path) {
  auto content = saved::open(path, {}, formats::samples::leave, {});
  auto* const race = std::get_if<compare::comparison>(&content);
  if (race == nullptr) throw bad_input(path + " is one run, not a comparison");
  race->saved_verdict.reset();  // its states are the evidence
  race_verdict found{.verdict = compare::name(race->verdict()),
                     .tally = report::tally_phrase(*race),
                     .base = report::side_phrase(race->sides.base),
                     .target = report::side_phrase(race->sides.target),
                     .unfinished = race->unfinished};
  for (const auto& state : race->states) found.accepted += state.accepted ? 1 : 0;
  return found;
}
}  // namespace

void figures::add(const job_result& job) {
  ++jobs;
  ++by_outcome[static_cast<std::size_t>(job.ending)];
  cache_hits += job.cache_hits;
  cache_requests += job.cache_requests;
  if (!job.time) return;
  ++timed_jobs;
  total += job.time->length();
  longest = std::max(longest, job.time->length());
}

summary summarise(const summary_request& asked) {
  summary run{.planned = read_plan(asked.plan_file)};
  if (!asked.race_file.empty()) run.race = read_race(asked.race_file);
  std::vector<github_job> listed;
  if (!asked.jobs_file.empty()) listed = read_github_jobs(asked.jobs_file, asked.main_step);
  if (!asked.run.empty()) listed = fetch_github_jobs(asked.run, asked.repository, asked.main_step);
  run.results = join_results(run.planned, listed, asked.results_folder);
  for (const auto& job : run.results.of_matrix) run.of_jobs.add(job);
  run.wall_time = wall_time_of(run.results.of_matrix);
  run.projects = project_summaries(run);
  return run;
}
}  // namespace photofinish::ci
