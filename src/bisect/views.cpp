#include "bisect/bisect.hpp"
#include "report/markdown_parts.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <cmath>

namespace photofinish::bisect {
namespace {
using labelled = std::vector<std::pair<std::string, std::string>>;
constexpr std::size_t most_commits_listed = 10;

const char* name(purpose of) {
  return std::array{"ends", "search", "parent", "branch"}[static_cast<std::size_t>(of)];
}

compare::change as_change(const estimate& measured) {
  return {.delta = std::expm1(measured.value),
          .low = std::expm1(measured.value - measured.half_width),
          .high = std::expm1(measured.value + measured.half_width)};
}

std::string change_phrase(const step& taken) {
  if (!taken.change) return "";
  const auto [delta, low, high] = as_change(*taken.change);
  return formatted("{} ({} to {})", format_change(delta), format_change(low), format_change(high));
}

std::string commit_phrase(const commit& one) { return abbreviated(one.sha) + " " + one.subject; }

const char* headline(const bisection& result) {
  if (result.followed) return result.verdict == compare::verdict::regression ? "SLOWER" : "FASTER";
  if (result.verdict == compare::verdict::regression) return "BROKEN";
  return result.verdict == compare::verdict::unchanged ? "UNCHANGED" : "UNRESOLVED";
}

std::string summary(const bisection& result) {
  if (!result.followed) return "the ends show no change in time to follow";
  return report::state_phrase(result.followed->suite, result.followed->id, false) + ", " +
         change_phrase(result.steps.front());
}

labelled facts(const bisection& result) {
  labelled lines;
  for (const auto one : results::both_sides) {
    const auto& end = result.ends[one];
    lines.emplace_back(one == results::side::base ? "Good" : "Bad", end.sha.starts_with(end.label)
                                                                        ? abbreviated(end.sha)
                                                                        : report::side_phrase(end));
  }
  lines.emplace_back("Took", formatted("{}, of which {} racing", format_duration(result.seconds),
                                       format_duration(result.race_seconds)));
  for (const auto& warning : result.warnings) lines.emplace_back("Warning", warning);
  for (const auto& note : result.notes) lines.emplace_back("Note", note);
  for (const auto& taken : result.steps) {
    if (taken.reason.empty()) continue;
    lines.emplace_back("Skipped", abbreviated(taken.target.sha) + ": " + taken.reason);
  }
  if (result.merged_by) lines.emplace_back("Merged by", commit_phrase(*result.merged_by));
  if (const auto& culprit = result.culprit) {
    lines.emplace_back("Commit", commit_phrase(culprit->target));
    lines.emplace_back("Change", change_phrase(*culprit) + " against its parent");
    lines.emplace_back("Report", culprit->folder);
    return lines;
  }
  lines.emplace_back("Why", result.reason);
  for (std::size_t at = 1; at < result.range.size() && at <= most_commits_listed; ++at) {
    lines.emplace_back("Suspect", commit_phrase(result.range[at]));
  }
  if (result.range.size() > most_commits_listed + 1) {
    lines.emplace_back("Suspect",
                       formatted("and {} more", result.range.size() - most_commits_listed - 1));
  }
  return lines;
}

table step_table(const bisection& result) {
  table rows{.headings = {"race", "commit", "against", "finding", "change", "rounds"}};
  for (const auto& taken : result.steps) {
    rows.rows.push_back({name(taken.purpose), abbreviated(taken.target.sha),
                         abbreviated(taken.base), name(taken.finding), change_phrase(taken),
                         taken.change ? std::to_string(taken.rounds) : ""});
  }
  return rows;
}

/// Without a subject, which may hold another commit's SHA.
std::string last_line(const bisection& result) {
  if (result.culprit) return "Culprit: " + result.culprit->target.sha;
  if (result.range.empty()) return "Nothing to bisect.";
  return formatted("Range: {}..{}", result.range.front().sha, result.range.back().sha);
}

json as_json(const commit& one) { return {{"sha", one.sha}, {"subject", one.subject}}; }

json as_json(const step& taken) {
  json object = as_json(taken.target);
  object["against"] = taken.base;
  object["purpose"] = name(taken.purpose);
  object["finding"] = name(taken.finding);
  if (taken.change) {
    const auto [delta, low, high] = as_change(*taken.change);
    object["delta"] = delta;
    object["interval"] = {low, high};
    object["rounds"] = taken.rounds;
  }
  if (!taken.reason.empty()) object["reason"] = taken.reason;
  if (!taken.folder.empty()) object["folder"] = taken.folder;
  return object;
}
}  // namespace

std::string describe(const step& taken) {
  return printable(formatted("{} against {}: {}, {}", abbreviated(taken.target.sha),
                             abbreviated(taken.base), name(taken.finding),
                             taken.change ? change_phrase(taken) : taken.reason));
}

std::string terminal_view(const bisection& result, const terminal& screen) {
  using report::tone;
  auto mood = result.verdict == compare::verdict::regression ? tone::bad : tone::good;
  if (result.verdict == compare::verdict::unresolved) mood = tone::doubtful;
  const std::string word = headline(result);
  auto text = report::emphasised(word, mood, screen) +
              report::paragraph(word + "  ", summary(result), screen).substr(word.size()) + "\n";
  if (!result.steps.empty()) text += join(step_table(result).plain_lines(4), "\n") + "\n\n";
  for (const auto& [label, fact] : facts(result)) {
    text += report::paragraph(padded(label, 11, alignment::left), fact, screen);
  }
  return text + "\n" + last_line(result) + "\n";
}

std::string markdown_view(const bisection& result) {
  auto text =
      formatted("# Bisection\n\n**{}:** {}\n\n", headline(result), markdown_text(summary(result)));
  if (!result.steps.empty()) text += step_table(result).markdown() + "\n";
  return text + report::markdown::bullets(facts(result)) + "\n" + last_line(result) + "\n";
}

std::string json_view(const bisection& result) {
  json object{{"schema", "photofinish.bisection/1"}, {"verdict", name(result.verdict)}};
  for (const auto one : results::both_sides) {
    object[one == results::side::base ? "good" : "bad"] = {{"label", result.ends[one].label},
                                                           {"sha", result.ends[one].sha}};
  }
  if (const auto& state = result.followed) {
    auto axes = json::object();
    for (const auto& axis : state->id.axes) axes[axis.name] = axis.value;
    object["state"] = {{"suite", state->suite},
                       {"benchmark", state->id.benchmark},
                       {"axes", axes},
                       {"metric", state->metric.name}};
  }
  if (result.culprit) {
    object["culprit"] = as_json(*result.culprit);
  } else {
    object["reason"] = result.reason;
  }
  if (!result.culprit && !result.range.empty()) {
    auto& range = object["range"] = {{"after", result.range.front().sha}};
    for (const auto& one : std::span(result.range).subspan(1)) {
      range["commits"].push_back(as_json(one));
    }
  }
  if (result.merged_by) object["merged_by"] = as_json(*result.merged_by);
  if (result.was_cut_short) object["cut_short"] = true;
  object["steps"] = json::array();
  for (const auto& taken : result.steps) object["steps"].push_back(as_json(taken));
  object["warnings"] = result.warnings;
  object["notes"] = result.notes;
  object["seed"] = result.seed;
  object["race_seconds"] = result.race_seconds;
  object["seconds"] = result.seconds;
  return json_text(object, 2) + "\n";
}
}  // namespace photofinish::bisect
