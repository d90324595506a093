#include "tuner/search/baseline.hpp"

#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
constexpr std::size_t base_looks = 3;
// Starting CUDA on a machine that is busy compiling can take many seconds.
constexpr double usual_start_timeout = 30;

void require_success(const look& seen, const program& base, const grid& states) {
  for (const auto& [key, cell] : seen) {
    if (!is_fatal(cell.outcome)) continue;
    const auto listed = std::ranges::find(states.survey.cells, key, &listed_cell::key);
    throw cannot_finish(formatted("base fails{} ({}): {}. Its log is {}",
                                  key.empty() ? "" : " at " + listed->label, name(cell.outcome),
                                  cell.reason, base.log));
  }
}

void summarise(const listed_cell& cell, baseline& found) {
  base_cell summary{.digest = found.looks.front().at(cell.key).digest};
  std::vector<double> times;
  for (const auto& seen : found.looks) {
    const auto& one = seen.at(cell.key);
    if (one.outcome != outcome::measured) return;
    times.push_back(one.seconds);
    summary.longest_step = std::max(summary.longest_step, one.longest_step);
    if (summary.digest.empty() || one.digest == summary.digest) continue;
    summary.digest.clear();
    found.notes.push_back(formatted(
        "The output of {} changes from run to run on base, so its digests were not compared.",
        cell.label));
  }
  summary.seconds = stats::median(times);
  found.cells[cell.key] = summary;
}
}  // namespace

look_order order_for(const program& runs, const grid& states, const request& asked) {
  const auto& listed = states.survey;
  return {.program = runs,
          .arguments = states.searched,
          .kind = listed.kind,
          .gpu = listed.gpu.name,
          .may_use_gpu = listed.may_use_gpu,
          .may_have_company = listed.kind == suites::program_kind::linked &&
                              !listed.times_the_host && !listed.uses_cuda_already,
          .start_timeout = asked.timeout.value_or(usual_start_timeout)};
}

baseline measure_base(crew& workers, const program& base, grid& states, const request& asked,
                      double deadline) {
  auto ordered = order_for(base, states, asked);
  ordered.is_thorough = true;
  ordered.start_timeout = asked.budget;
  for (const auto& cell : states.survey.cells) {
    // Each is a group of its own, so that one that is skipped takes no others with it.
    ordered.cells.push_back({.key = cell.key, .group = cell.key, .timeout = asked.budget});
  }
  const double started = now();
  baseline found{.looks =
                     workers.ask<std::vector<look>>(std::vector(base_looks, ordered), deadline)};
  found.look_seconds = (now() - started) / base_looks;
  for (const auto& seen : found.looks) require_success(seen, base, states);
  for (const auto& cell : states.survey.cells) summarise(cell, found);

  for (auto& one : states.groups) {
    std::erase_if(one.cells, [&](const auto& cell) { return !found.cells.contains(cell.key); });
  }
  std::erase_if(states.groups, [](const group& one) { return one.cells.empty(); });
  if (states.groups.empty()) {
    throw cannot_finish("base skips every state: " + found.looks.front().begin()->second.reason);
  }
  if (const auto skipped = states.survey.cells.size() - found.cells.size(); skipped > 0) {
    found.notes.push_back(
        formatted("Base skips {}, which were left out.", counted(skipped, "cell")));
  }
  return found;
}
}  // namespace photofinish::tuner
