#include "compare/merge.hpp"

#include "compare/shard_checks.hpp"
#include "compare/state_tally.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::compare {
namespace {
/// A shard that only lacks a confirmation comes first, since the exit code goes by the last reason.
std::string why_unfinished(const std::vector<comparison>& shards) {
  std::vector<std::string> stopped;
  std::vector<std::string> in_doubt;
  for (const auto& one : shards) {
    if (one.unfinished.empty() && has_listed_states(one)) continue;
    (one.lacks_only_confirmation() ? in_doubt : stopped)
        .push_back(
            formatted("shard {} did not finish: {}", describe(shard_of(one).part), one.unfinished));
  }
  if (!stopped.empty()) in_doubt.push_back(first_few(stopped, most_named, "; "));
  return join(in_doubt, "; ");
}

/// A verdict needs only its own two sides to be alike, so these are no reason to refuse.
std::vector<std::string> notes_on_machines(const std::vector<comparison>& shards) {
  std::map<std::string, std::map<std::string, std::vector<std::string>>> by_kind;
  for (const auto& one : shards) {
    const auto add = [&](const char* kind, const std::string& value) {
      if (!value.empty()) by_kind[kind][value].push_back(describe(shard_of(one).part));
    };
    if (const auto& gpu = one.hardware.gpu) {
      add("GPU models", gpu->name);
      add("drivers", gpu->driver_version);
    }
    add("CPU models", one.hardware.cpu_name);
    add("toolkits", one.toolkit);
  }
  std::vector<std::string> notes;
  for (const auto& [kind, by_value] : by_kind) {
    if (by_value.size() < 2) continue;
    std::vector<std::string> places;
    places.reserve(by_value.size());
    for (const auto& [value, parts] : by_value) {
      places.push_back(formatted("{} on {}", first_few(parts, most_named, ", "), value));
    }
    notes.push_back(
        formatted("The shards ran on different {}: {}. Each verdict holds for its shard's.", kind,
                  first_few(places, most_named, "; ")));
  }
  return notes;
}

void add_new(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const auto& text : more) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

void add_heading(comparison& whole, const comparison& one) {
  add_new(whole.warnings, one.warnings);
  add_new(whole.notes, one.notes);
  std::erase(whole.notes, note_on(shard_of(one).part));
  if (!whole.hardware.gpu && one.hardware.gpu) whole.hardware = one.hardware;
  if (whole.acceptance.label.empty()) whole.acceptance.label = one.acceptance.label;
  whole.started_at = std::min(whole.started_at, one.started_at);
  whole.budget = std::max(whole.budget, one.budget);
  whole.seconds = std::max(whole.seconds, one.seconds);
  whole.redone_rounds += one.redone_rounds;
  for (const auto& suite : one.suites) {
    const auto known = std::ranges::find(whole.suites, suite.name, &suite_description::name);
    if (known != whole.suites.end() && (known->mode.empty() || suite.mode == "in_turn")) {
      known->mode = suite.mode;
    }
  }
}

std::vector<state_comparison> take_states(std::vector<comparison>& shards) {
  std::multimap<std::size_t, state_comparison*> by_position;
  for (auto& one : shards) {
    for (std::size_t state = 0; state < one.states.size(); ++state) {
      auto& taken = one.states[state];
      if (taken.metric.name != metric_name(results::timer_kind::cpu_clock)) {
        taken.gpu = one.hardware.gpu;
      }
      by_position.emplace(shard_of(one).positions[state], &taken);
    }
  }
  std::vector<state_comparison> states;
  states.reserve(by_position.size());
  for (const auto& [position, state] : by_position) states.push_back(std::move(*state));
  return states;
}
}  // namespace

comparison merge(std::vector<comparison> shards) {
  require_one_whole_race(shards);
  std::vector<comparison> ordered(shards.size());
  for (auto& one : shards) {
    const auto place = shard_of(one).part.index - 1;
    ordered[place] = std::move(one);
  }

  const auto listed = std::ranges::find_if(ordered, has_listed_states);
  const auto& model = listed == ordered.end() ? ordered.front() : *listed;
  comparison whole = model;
  const auto flag = " --shard " + describe(shard_of(model).part);
  if (const auto at = whole.command.rfind(flag); at != std::string::npos) {
    whole.command.erase(at, flag.size());
  }
  whole.shard.reset();
  whole.saved_verdict.reset();
  whole.folder.clear();
  whole.files.clear();
  whole.redone_rounds = 0;
  whole.notes = notes_on_machines(ordered);
  for (const auto& one : ordered) add_heading(whole, one);
  // Last, since a terminal shows only the first few.
  whole.notes.push_back(formatted("Merged from {}.", counted(ordered.size(), "shard")));
  whole.unfinished = why_unfinished(ordered);
  whole.states = take_states(ordered);
  if (whole.unfinished.empty()) whole.unfinished = shortfall(whole.states);
  return whole;
}
}  // namespace photofinish::compare
