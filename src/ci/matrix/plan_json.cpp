#include "ci/files/json_file.hpp"
#include "ci/files/json_writer.hpp"
#include "ci/limits.hpp"
#include "ci/matrix/plan_views.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"

#include <set>

namespace photofinish::ci {
namespace {
constexpr const char* plan_schema = "photofinish.ci-plan/1";

using job_list = std::vector<const planned_job*>;

void write_values(json_writer& out, const tag_values& values) {
  out.open_object();
  for (const auto& [name, value] : values) out.key(name).text(value);
  out.close_object();
}

void write_details(json_writer& out, const planned_job& job) {
  out.key("id").text(job.id).key("runner").text(job.runner).key("needs").text_or_null(job.needs);
  write_values(out.key("tags"), job.tags);
  write_values(out.key("run"), job.run);
  out.key("environment").texts(job.environment);
}

/// Each name lacks `caller`, which GitHub puts before it.
void write_matrix(json_writer& out, const job_list& jobs, const std::string& caller) {
  if (jobs.size() > limits::github_matrix_entries) {
    throw bad_input(formatted(
        "a stage has {} jobs, and GitHub allows {} in a matrix. {}", jobs.size(),
        limits::github_matrix_entries,
        caller.empty() ? "Use --github groups." : "Split the project of " + jobs[0]->group + "."));
  }
  out.open_object().key("include").open_list();
  for (const auto* job : jobs) {
    const auto name = job->github_name();
    out.open_object().key("name").text(name.starts_with(caller) ? name.substr(caller.size())
                                                                : name);
    write_details(out, *job);
    out.close_object();
  }
  out.close_list().close_object();
}

std::string matrices_by_stage(const plan& planned) {
  std::map<std::size_t, job_list> stages;
  for (const auto& job : planned.jobs) stages[job.stage].push_back(&job);
  std::string lines;
  for (const auto& [stage, jobs] : stages) {
    json_writer out;
    write_matrix(out, jobs, "");
    lines += formatted("STAGE_{}={}", stage, out.line());
  }
  return lines;
}

std::string matrix_of_groups(const plan& planned) {
  std::map<std::string, std::map<std::size_t, job_list>> groups;
  for (const auto& job : planned.jobs) groups[job.group][job.stage].push_back(&job);
  if (groups.empty()) return "";
  if (groups.size() > limits::github_matrix_entries) {
    throw bad_input(formatted("there are {} groups, and GitHub allows {} in a matrix",
                              groups.size(), limits::github_matrix_entries));
  }
  json_writer out;
  out.open_object().key("include").open_list();
  for (const auto& [group, stages] : groups) {
    out.open_object().key("name").text(group);
    for (const auto& [stage, jobs] : stages) {
      write_matrix(out.key(formatted("stage_{}", stage)), jobs, group + " / ");
    }
    out.close_object();
  }
  return "GROUPS=" + out.close_list().close_object().line();
}

planned_job read_job(formats::json_value given) {
  const auto text = [](formats::json_value value) {
    if (value.text().size() > 8 * limits::value_bytes) value.fail("this text is too long");
    return std::string(value.text());
  };
  planned_job job{.id = text(given["id"]),
                  .name = text(given["name"]),
                  .runner = text(given["runner"]),
                  .needs = std::string(given["needs"].text_or_empty())};
  // It names the folder of the job's results.
  if (job.id.empty() || file_name_for(job.id) != job.id) {
    given["id"].expected("letters, digits, _ and -");
  }
  job.full_name = given["full_name"].is_null() ? job.name : text(given["full_name"]);
  for (const auto tag : given["tags"].members()) {
    if (!tag.is_null()) job.tags.emplace(tag.key(), text(tag));
  }
  if (!job.tags.contains("project")) given["tags"].fail("it needs a 'project'");
  return job;
}
}  // namespace

std::string json_view(const plan& planned) {
  json_writer out;
  out.open_object().key("schema").text(plan_schema).key("workflow").text(planned.workflow);
  out.key("override").flag(planned.is_override).key("jobs").open_list();
  for (const auto& job : planned.jobs) {
    out.open_object().key("name").text(job.name).key("group").text(job.group);
    out.key("full_name").text(job.full_name).key("stage").number(job.stage);
    write_details(out, job);
    out.close_object();
  }
  return out.close_list().close_object().line();
}

std::string github_matrices(const plan& planned, github_layout layout) {
  auto lines =
      layout == github_layout::stages ? matrices_by_stage(planned) : matrix_of_groups(planned);
  if (lines.size() > limits::github_output_bytes) {
    throw bad_input(formatted(
        "the matrices take {} bytes, and a job's outputs on GitHub hold about {}. Plan a few "
        "projects at a time, with --full.",
        lines.size(), limits::github_output_bytes));
  }
  return lines;
}

plan read_plan(const std::string& path) {
  plan planned;
  std::set<std::string> ids;
  std::set<std::string> names;
  read_json_file(path, [&](formats::json_value root) {
    if (!root.is(formats::json_kind::object) || root["schema"].text_or_empty() != plan_schema) {
      throw bad_input(formatted("this is not a {}, as `ci matrix --plan` writes", plan_schema));
    }
    planned.workflow = root["workflow"].text_or_empty();
    planned.is_override |= root["override"].flag();
    if (root["jobs"].is_null()) root["jobs"].expected("a list");
    for (const auto given : root["jobs"].items()) {
      if (ids.size() == limits::jobs)
        given.fail(formatted("over the limit of {} jobs", ids.size()));
      const auto& job = planned.jobs.emplace_back(read_job(given));
      if (!ids.insert(job.id).second) given.fail("an earlier job has this id");
      if (!names.insert(job.full_name).second) given.fail("an earlier job has this full name");
    }
  });
  return planned;
}
}  // namespace photofinish::ci
