#include "ci/files/json_writer.hpp"
#include "ci/summary/phrases.hpp"

namespace photofinish::ci {
namespace {
void write_figures(json_writer& out, const figures& of) {
  out.key("jobs").number(of.jobs);
  for (std::size_t ending = 0; ending < of.by_outcome.size(); ++ending) {
    out.key(name(static_cast<outcome>(ending))).number(of.by_outcome[ending]);
  }
  if (of.timed_jobs > 0) {
    out.key("total_seconds").number(of.total).key("average_seconds").number(of.average());
    out.key("max_seconds").number(of.longest);
  }
  if (of.cache_requests > 0) {
    out.key("cache_hits").number(of.cache_hits).key("cache_requests").number(of.cache_requests);
  }
}

void write_project(json_writer& out, const project_summary& project) {
  write_figures(out.open_object().key("name").text(project.name), project.of_jobs);
  out.key("tags").open_list();
  for (const auto& block : project.tags) {
    out.open_object().key("tag").text(block.tag).key("blamed");
    block.standing == tag_standing::blamed ? out.text(block.values[block.blamed].value)
                                           : out.null();
    out.key("values").open_list();
    for (const auto& [value, of_jobs] : block.values) {
      write_figures(out.open_object().key("value").text(value), of_jobs);
      out.close_object();
    }
    out.close_list().close_object();
  }
  out.close_list().close_object();
}

void write_results(json_writer& out, const std::vector<job_result>& jobs) {
  out.open_list();
  for (const auto& job : jobs) {
    out.open_object().key("name").text(job.name).key("outcome").text(name(job.ending));
    job.time ? out.key("seconds").number(job.time->length()) : out.key("seconds").null();
    out.key("command_seconds").number(job.command);
    out.key("overhead_percent").number(overhead_percent(job)).close_object();
  }
  out.close_list();
}

void write_race(json_writer& out, const race_verdict& race) {
  out.open_object().key("verdict").text(race.verdict).key("tally").text(race.tally);
  out.key("base").text(race.base).key("target").text(race.target);
  out.key("accepted").number(race.accepted).key("unfinished").text_or_null(race.unfinished);
  out.close_object();
}
}  // namespace

std::string json_view(const summary& run) {
  json_writer out;
  out.open_object().key("schema").text("photofinish.ci-summary/1");
  out.key("success").flag(run.passed()).key("override").flag(run.planned.is_override);
  write_figures(out.key("wall_seconds").number(run.wall_time), run.of_jobs);
  if (run.race) write_race(out.key("race"), *run.race);
  out.key("projects").open_list();
  for (const auto& project : run.projects) write_project(out, project);
  out.close_list().key("runners").open_list();
  for (const auto& [runner, jobs] : runner_counts(run.planned)) {
    out.open_object().key("runner").text(runner).key("jobs").number(jobs).close_object();
  }
  write_results(out.close_list().key("matrix_jobs"), run.results.of_matrix);
  write_results(out.key("other_jobs"), run.results.outside);
  return out.close_object().line();
}
}  // namespace photofinish::ci
