#include "ci/summary/phrases.hpp"

#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ci {
namespace {
constexpr std::size_t widest_value = 60;

std::string two_units(seconds time) {
  constexpr seconds minute = 60;
  constexpr seconds hour = 60 * minute;
  constexpr seconds day = 24 * hour;
  if (time >= day) return formatted("{}d {:02}h", time / day, time % day / hour);
  if (time >= hour) return formatted("{}h {:02}m", time / hour, time % hour / minute);
  return formatted("{}m {:02}s", time / minute, time % minute);
}

/// The parts of a line of figures, which are aligned one by one. Those missing are empty.
enum figure_part { pass_share, job_count, total_time, mean_time, max_time, hit_share, requests };
using figure_cells = std::array<std::string, requests + 1>;
using figure_widths = std::array<std::size_t, requests + 1>;

figure_cells cells_of(const figures& of) {
  figure_cells cells{std::to_string(100 * of.count(outcome::passed) / of.jobs),
                     std::to_string(of.jobs)};
  if (of.timed_jobs > 0) {
    cells[total_time] = two_units(of.total);
    cells[mean_time] = two_units(of.average());
    cells[max_time] = two_units(of.longest);
  }
  if (of.cache_requests > 0) {
    cells[hit_share] = std::to_string(100 * of.cache_hits / of.cache_requests);
    cells[requests] = std::to_string(of.cache_requests);
  }
  return cells;
}

std::string aligned_figures(const figures& of, const figure_widths& widths) {
  const auto cells = cells_of(of);
  const auto cell = [&](figure_part part) {
    const bool is_count = part == job_count || part == requests;
    return padded(cells[part], widths[part], is_count ? alignment::left : alignment::right);
  };
  auto line = formatted("Pass: {}%/{}", cell(pass_share), cell(job_count));
  const auto add = [&](figure_part first, const std::string& text) {
    if (!cells[first].empty()) {
      line += text;
    } else if (widths[first] > 0) {
      line.append(text.size(), ' ');
    }
  };
  add(total_time, formatted(" | Total: {} | Avg: {} | Max: {}", cell(total_time), cell(mean_time),
                            cell(max_time)));
  add(hit_share, formatted(" | Hits: {}%/{}", cell(hit_share), cell(requests)));
  strings undecided;
  for (const auto ending : {outcome::cancelled, outcome::skipped, outcome::missing}) {
    if (of.count(ending) > 0)
      undecided.push_back(formatted("{} {}", of.count(ending), name(ending)));
  }
  return undecided.empty() ? std::string(trimmed(line)) : line + " | " + join(undecided, ", ");
}

std::string value_label(const std::string& value) {
  return shortened(printable(value), widest_value);
}

std::vector<std::size_t> values_to_show(const tag_block& block, std::size_t most) {
  std::vector<std::size_t> shown;
  for (const bool failing : {true, false}) {
    for (std::size_t at = 0; at < block.values.size() && shown.size() < most; ++at) {
      if ((block.values[at].of_jobs.count(outcome::failed) > 0) == failing) shown.push_back(at);
    }
  }
  std::ranges::sort(shown);
  return shown;
}

std::string tag_line(const tag_block& block) {
  const auto tag = value_label(block.tag);
  if (block.standing != tag_standing::blamed) {
    return formatted("{} {}\n", icon_for(block.of_jobs), tag);
  }
  return formatted("{0} {1}: {2} {0}\n", block.is_damning() ? "🚨" : "🔍", tag,
                   value_label(block.values[block.blamed].value));
}
}  // namespace

const char* name(outcome of) {
  return std::array{"passed", "failed", "cancelled", "skipped",
                    "missing"}[static_cast<std::size_t>(of)];
}

const char* icon_for(const figures& of_jobs) {
  if (of_jobs.all_passed()) return "🟩";
  if (of_jobs.count(outcome::passed) > 0) return "🟨";
  return of_jobs.count(outcome::failed) > 0 ? "🟥" : "⬜";
}

std::string figures_phrase(const figures& of_jobs) { return aligned_figures(of_jobs, {}); }

std::string headline(const summary& run) {
  return formatted("{} CI finished{}: {}", run.passed() ? "🟩" : "🟥",
                   run.wall_time ? " in " + two_units(*run.wall_time) : "",
                   run.of_jobs.jobs == 0 ? "no job was needed" : figures_phrase(run.of_jobs));
}

std::string race_phrase(const race_verdict& race, std::string (*quoted)(std::string_view)) {
  constexpr std::size_t longest_text = 200;
  const auto text = [&](const std::string& given) {
    return quoted(shortened(given, longest_text));
  };
  const bool is_settled = race.unfinished.empty() && race.verdict != "unresolved";
  const char* icon = is_settled ? "🟩" : "🟨";
  auto phrase = formatted("{} Race: {}", race.verdict == "regression" ? "🟥" : icon, race.verdict);
  if (!race.tally.empty()) phrase += " (" + race.tally + ")";
  if (!race.base.empty() && !race.target.empty()) {
    phrase += formatted(", {} against {}", text(race.target), text(race.base));
  }
  if (race.accepted > 0) phrase += "; " + counted(race.accepted, "slowdown") + " accepted";
  return race.unfinished.empty() ? phrase : phrase + "; unfinished: " + text(race.unfinished);
}

std::string block_lines(const tag_block& block, std::size_t most_values) {
  const auto shown = values_to_show(block, most_values);
  figure_widths widths{};
  std::size_t label_width = 0;
  for (const auto at : shown) {
    const auto cells = cells_of(block.values[at].of_jobs);
    for (std::size_t part = 0; part < cells.size(); ++part) {
      widths[part] = std::max(widths[part], cells[part].size());
    }
    label_width = std::max(label_width, display_width(value_label(block.values[at].value)));
  }
  auto lines = tag_line(block);
  for (const auto at : shown) {
    const auto& [value, of_jobs] = block.values[at];
    const char* icon = icon_for(of_jobs);
    if (block.standing == tag_standing::blamed && at == block.blamed) {
      icon = block.is_damning() ? "🔥" : "🔍";
    }
    lines +=
        formatted("  {} {}  {}\n", icon, padded(value_label(value), label_width, alignment::left),
                  aligned_figures(of_jobs, widths));
  }
  const auto left_out = block.values.size() - shown.size();
  return left_out == 0 ? lines : lines + formatted("  and {} more\n", left_out);
}

std::vector<const job_result*> unsuccessful_jobs(const summary& run) {
  std::vector<const job_result*> jobs;
  for (const auto ending :
       {outcome::failed, outcome::cancelled, outcome::skipped, outcome::missing}) {
    for (const auto& job : run.results.of_matrix) {
      if (job.ending == ending) jobs.push_back(&job);
    }
  }
  return jobs;
}

std::vector<const job_result*> by_duration(const std::vector<job_result>& jobs) {
  std::multimap<seconds, const job_result*, std::greater<>> sorted;
  for (const auto& job : jobs) {
    if (job.time) sorted.emplace(job.time->length(), &job);
  }
  std::vector<const job_result*> timed;
  timed.reserve(sorted.size());
  for (const auto& entry : sorted) timed.push_back(entry.second);
  return timed;
}

std::optional<std::int64_t> overhead_percent(const job_result& job) {
  if (!job.time || !job.command || *job.command == 0) return std::nullopt;
  return 100 * (job.time->length() - *job.command) / *job.command;
}

strings time_cells(const job_result& job) {
  const auto overhead = overhead_percent(job);
  return {job.time ? two_units(job.time->length()) : "", job.command ? two_units(*job.command) : "",
          overhead ? formatted("{}%", *overhead) : ""};
}
}  // namespace photofinish::ci
