#include "ci/limits.hpp"
#include "ci/matrix/plan_views.hpp"
#include "ci/summary/phrases.hpp"
#include "repo/github.hpp"
#include "report/markdown_parts.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace photofinish::ci {
namespace {
constexpr std::string_view summary_marker = "<!-- photofinish ci -->";
constexpr std::size_t longest_name = 200;

struct page_extent {
  std::size_t rows;  // of a table or a tag
  std::size_t projects;
  bool has_clean_tags;
};

/// What matters least goes first. The last fits a comment whatever the names.
constexpr std::array<page_extent, 7> page_extents{{{5000, 1000, true},
                                                   {200, 1000, true},
                                                   {25, 1000, true},
                                                   {25, 200, false},
                                                   {10, 40, false},
                                                   {5, 10, false},
                                                   {2, 1, false}}};

std::string job_cell(const job_result& job) { return code_cell(shortened(job.name, longest_name)); }

std::string project_section(const project_summary& project, const page_extent& extent) {
  const auto heading =
      formatted("{} {}: {}", icon_for(project.of_jobs),
                html_name(shortened(project.name, longest_name)), figures_phrase(project.of_jobs));
  std::string lines;
  std::size_t shown = 0;
  for (const auto& block : project.tags) {
    if (shown == extent.rows || (!extent.has_clean_tags && block.of_jobs.all_passed())) continue;
    lines += block_lines(block, extent.rows);
    ++shown;
  }
  if (shown < project.tags.size()) {
    lines += formatted("{} left out, for room\n", counted(project.tags.size() - shown, "tag"));
  }
  // No line starts with users' text, so none can close the fence.
  return folded(heading, "```\n" + lines + "```\n");
}

std::string unsuccessful_section(const summary& run, std::size_t most) {
  const auto jobs = unsuccessful_jobs(run);
  if (jobs.empty()) return "";
  std::string rows = "| Result | Name |\n|---|---|\n";
  for (std::size_t at = 0; at < std::min(jobs.size(), most); ++at) {
    rows += table_row({name(jobs[at]->ending), job_cell(*jobs[at])});
  }
  return folded(formatted("Jobs that did not pass ({})", jobs.size()),
                rows + and_more(jobs.size(), most));
}

std::string times_section(const char* heading, const std::vector<job_result>& jobs,
                          std::size_t most) {
  const auto timed = by_duration(jobs);
  if (timed.empty()) return "";
  std::string rows = "| Job | Command | Overhead | Name |\n|--:|--:|--:|---|\n";
  for (std::size_t at = 0; at < std::min(timed.size(), most); ++at) {
    auto cells = time_cells(*timed[at]);
    cells.push_back(job_cell(*timed[at]));
    rows += table_row(cells);
  }
  return folded(heading, rows + and_more(timed.size(), most));
}

/// Stops early once it is over `most_bytes`.
std::string summary_page(const summary& run, const page_extent& extent, std::size_t most_bytes) {
  auto page = "### " + headline(run) + "\n\n";
  if (run.planned.is_override) page += formatted("🟥 **{}**\n\n", override_notice);
  if (run.race) page += race_phrase(*run.race, markdown_code) + "\n\n";
  for (std::size_t at = 0; at < std::min(run.projects.size(), extent.projects); ++at) {
    page += project_section(run.projects[at], extent);
    if (page.size() > most_bytes) return page;
  }
  if (run.projects.size() > extent.projects) {
    page += "And " + counted(run.projects.size() - extent.projects, "more project") + ".\n\n";
  }
  page += unsuccessful_section(run, extent.rows);
  if (!run.planned.jobs.empty()) page += runners_as_markdown(run.planned, extent.rows);
  return page + times_section("Job times", run.results.of_matrix, extent.rows) +
         times_section("Jobs outside the matrix", run.results.outside, extent.rows);
}
}  // namespace

std::string markdown_view(const summary& run, bool is_whole) {
  const auto most_bytes = is_whole ? limits::github_page_bytes
                                   : report::markdown::longest_comment - summary_marker.size() - 1;
  std::string page;
  for (const auto& extent : page_extents) {
    page = summary_page(run, extent, most_bytes);
    if (page.size() <= most_bytes) break;
  }
  return page;
}

void post_summary(const summary& run, const std::string& pull_request, const std::string& head) {
  const auto pull = repo::view_pull_request(pull_request);
  if (!head.empty() && head != pull.head) {
    return progress::warn(formatted("not posted: the run is of {}, but the head of {} is now {}",
                                    head, pull.url, pull.head));
  }
  const std::string marker(summary_marker);
  progress::say("Posted the summary: " +
                repo::keep_one_comment(pull, marker, marker + "\n" + markdown_view(run, false)));
}
}  // namespace photofinish::ci
