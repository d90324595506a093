#include "ab/ab.hpp"
#include "ab/contenders.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
/// Why this race says nothing about the machine; empty if it does.
std::string flaw_in(const compare::comparison& raced) {
  if (!raced.unfinished.empty()) return raced.unfinished;
  const bool judged = std::ranges::any_of(raced.states, &compare::state_comparison::was_judged);
  return judged ? "" : "no state could be compared";
}

std::string first_reason(const compare::comparison& raced) {
  for (const auto* state : raced.by_importance()) {
    if (!state->reason.empty()) return formatted(" ({}: {})", describe(state->id), state->reason);
  }
  return "";
}
}  // namespace

compare::calibration calibrate(const request& asked, std::size_t races) {
  race::gpu_guard guard(asked.gpu);
  const auto sides = contenders::find(asked, true);
  results_folder logs(results_parent(asked, *sides));
  compare::comparison heading;
  const auto entries = sides->build(logs, heading);

  std::vector<compare::comparison> finished;
  std::string flaw;
  auto settings = asked.race;
  settings.timeout = settings.step_timeout();
  const double budget_end = now() + settings.budget;
  while (finished.size() < races) {
    settings.budget = budget_end - now();
    settings.progress_prefix = formatted("Race {} of {}. ", finished.size() + 1, races);
    race::race contest(entries, settings, guard);
    contest.run([] {});
    auto raced = contest.fill({});
    ++settings.seed;

    // A race that ran all its rounds counts even if it left a suspect: dropping it would flatter.
    const bool ran_its_course = raced.rounds() == stats::most_rounds;
    flaw = ran_its_course ? "" : flaw_in(raced);
    if (!flaw.empty() && finished.empty()) throw cannot_finish(flaw + first_reason(raced));
    if (!flaw.empty()) break;
    finished.push_back(std::move(raced));
  }
  logs.discard();

  auto result = compare::calibrate(finished);
  if (!flaw.empty()) {
    result.notes.push_back(
        formatted("Stopped after {} of {}: {}", finished.size(), counted(races, "race"), flaw));
  }
  for (const auto& note : result.notes) progress::warn(note);
  return result;
}
}  // namespace photofinish::ab
