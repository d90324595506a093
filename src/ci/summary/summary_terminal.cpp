#include "ci/matrix/plan_views.hpp"
#include "ci/summary/phrases.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <limits>

namespace photofinish::ci {
namespace {
std::string more_with_all(std::size_t count, std::size_t shown) {
  return count > shown ? formatted("  and {} more, which --all lists\n", count - shown) : "";
}

std::string times_as_text(const char* heading, const std::vector<job_result>& jobs,
                          std::size_t most) {
  const auto timed = by_duration(jobs);
  if (timed.empty()) return "";
  const auto row = [](const strings& cells, const std::string& job) {
    return formatted("{:>9}  {:>7}  {:>8}  {}\n", cells[0], cells[1], cells[2], printable(job));
  };
  auto text = formatted("\n{}\n", heading) + row({"Job", "Command", "Overhead"}, "Name");
  for (std::size_t at = 0; at < std::min(timed.size(), most); ++at) {
    text += row(time_cells(*timed[at]), timed[at]->name);
  }
  return text + more_with_all(timed.size(), most);
}
}  // namespace

std::string terminal_view(const summary& run, bool is_whole) {
  constexpr std::size_t brief_rows = 20;
  const auto most = is_whole ? std::numeric_limits<std::size_t>::max() : brief_rows;
  auto text = headline(run) + "\n";
  if (run.planned.is_override) text += formatted("🟥 {}\n", override_notice);
  if (run.race) text += race_phrase(*run.race, printable) + "\n";
  for (const auto& project : run.projects) {
    text += formatted("{} {}: {}\n", icon_for(project.of_jobs), printable(project.name),
                      figures_phrase(project.of_jobs));
    if (project.of_jobs.all_passed() && !is_whole) continue;
    for (const auto& block : project.tags) text += block_lines(block, most);
    text += "\n";
  }
  if (text.ends_with("\n\n")) text.pop_back();

  const auto unsuccessful = unsuccessful_jobs(run);
  if (!unsuccessful.empty()) text += "\nJobs that did not pass\n";
  for (std::size_t at = 0; at < std::min(unsuccessful.size(), most); ++at) {
    text += formatted("  {:9}  {}\n", name(unsuccessful[at]->ending),
                      printable(unsuccessful[at]->name));
  }
  text += more_with_all(unsuccessful.size(), most);
  if (!run.planned.jobs.empty()) text += "\n" + runners_as_text(run.planned);
  return text + times_as_text("Job times", run.results.of_matrix, most) +
         times_as_text("Jobs outside the matrix", run.results.outside, most);
}
}  // namespace photofinish::ci
