#include "ci/matrix/plan_views.hpp"

#include "ci/limits.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::ci {
namespace {
std::string runners_heading(const plan& planned) {
  return formatted("🏃 Runner counts (total jobs: {})", planned.jobs.size());
}
}  // namespace

std::string runners_as_text(const plan& planned) {
  auto text = runners_heading(planned) + formatted("\n{:>6}  Runner\n", '#');
  for (const auto& [runner, jobs] : runner_counts(planned)) {
    text += formatted("{:>6}  {}\n", jobs, printable(runner));
  }
  return text;
}

std::string runners_as_markdown(const plan& planned, std::size_t most_rows) {
  const auto counts = runner_counts(planned);
  std::string rows = "| # | Runner |\n|--:|---|\n";
  for (std::size_t at = 0; at < std::min(counts.size(), most_rows); ++at) {
    rows +=
        table_row({std::to_string(counts[at].jobs), code_cell(shortened(counts[at].runner, 200))});
  }
  return folded(runners_heading(planned), rows + and_more(counts.size(), most_rows));
}

std::string terminal_view(const plan& planned) {
  auto text = formatted("{} in {}\n", counted(planned.jobs.size(), "job"), planned.workflow);
  const std::string* group = nullptr;
  for (const auto& job : planned.jobs) {
    if (group == nullptr || *group != job.group) text += "\n" + printable(job.group) + "\n";
    group = &job.group;
    const auto branch = job.stage > 1 ? std::string(2 * (job.stage - 2), ' ') + "└ " : "";
    text += formatted("{:>6}  {}{}\n", job.id, branch, printable(job.name));
  }
  return planned.jobs.empty() ? text : text + "\n" + runners_as_text(planned);
}

std::string markdown_view(const plan& planned) {
  constexpr std::size_t most_runners = 100;
  auto text = formatted("### {} in {}\n\n", counted(planned.jobs.size(), "job"),
                        markdown_code(planned.workflow));
  if (planned.is_override) text += formatted("**{}**\n\n", override_notice);
  if (planned.jobs.empty()) return text;
  std::string rows = "| Id | Job | Needs | Runner |\n|--:|---|--:|---|\n";
  std::size_t shown = 0;
  for (; shown < planned.jobs.size() && rows.size() < limits::github_page_bytes / 2; ++shown) {
    const auto& job = planned.jobs[shown];
    rows += table_row({job.id, code_cell(job.full_name), job.needs, code_cell(job.runner)});
  }
  return text + folded("Jobs", rows + and_more(planned.jobs.size(), shown)) +
         runners_as_markdown(planned, most_runners);
}
}  // namespace photofinish::ci
