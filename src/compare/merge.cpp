#include "compare/merge.hpp"

#include "compare/state_tally.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>

namespace photofinish::compare {
namespace {
constexpr std::size_t most_named = 10;

/// @throws bad_input if it is no shard.
const shard_description& shard_of(const comparison& one) {
  if (one.shard && one.shard->part.is_valid()) return *one.shard;
  throw bad_input(formatted("{} is not a shard; `photofinish ab --shard K/N` makes one",
                            one.folder.empty() ? "a comparison" : one.folder));
}

bool has_listed_states(const comparison& one) { return !shard_of(one).states_digest.empty(); }

std::string name_of(const comparison& one) {
  const auto name = "shard " + describe(shard_of(one).part);
  return one.folder.empty() ? name : formatted("{} ({})", name, one.folder);
}

std::string first_few(std::vector<std::string> items, std::string_view separator) {
  if (const auto all = items.size(); all > most_named) {
    items.resize(most_named);
    items.push_back(formatted("and {} more", all - most_named));
  }
  return join(items, separator);
}

std::string code_of(const side_description& side) {
  if (side.sha.empty()) return "a built program";
  return side.sha + (side.uncommitted_hash.empty() ? "" : " with edits " + side.uncommitted_hash);
}

std::string selection_of(const comparison& one) {
  std::vector<std::string> suites;
  suites.reserve(one.suites.size());
  for (const auto& suite : one.suites) {
    suites.push_back(suite.name + (suite.arguments.empty() ? "" : " ") +
                     shell_line(suite.arguments) + (suite.skimmed ? " (skimmed)" : ""));
  }
  std::ranges::sort(suites);
  return join(suites, ", ");
}

/// What all shards of a race have alike, by name. One that stopped early knows only the first few.
std::vector<std::pair<const char*, std::string>> traits_of(const comparison& one) {
  const auto& own = shard_of(one);
  std::vector<std::pair<const char*, std::string>> traits{
      {"number of shards", std::to_string(own.part.count)},
      {"base", code_of(one.sides.base)},
      {"target", code_of(one.sides.target)},
      {"pull request", one.pull_request ? one.pull_request->url : "none"},
      {"threshold", formatted("{:g}%", one.threshold * 100)},
      {"--accept", one.acceptance.patterns.empty() ? "none" : shell_line(one.acceptance.patterns)}};
  if (!has_listed_states(one)) return traits;
  traits.insert(
      traits.end(),
      {{"selection", selection_of(one)},
       {"list of states",
        formatted("{} with digest {}", counted(own.race_states, "state"), own.states_digest)},
       {"digest of the states' thresholds", own.thresholds_digest},
       {"digest of the programs", own.programs_digest}});
  return traits;
}

/// The race is taken to be the one that most of them are of.
void refuse_foreign(const std::vector<comparison>& shards) {
  std::vector<decltype(traits_of(shards.front()))> traits;
  std::ranges::transform(shards, std::back_inserter(traits), traits_of);
  for (std::size_t trait = 0;; ++trait) {
    std::vector<std::size_t> knowing;
    std::map<std::string, std::size_t> votes;
    const auto value = [&](std::size_t one) { return traits[one][trait].second; };
    for (std::size_t one = 0; one < shards.size(); ++one) {
      if (trait >= traits[one].size()) continue;
      knowing.push_back(one);
      ++votes[value(one)];
    }
    if (knowing.empty()) return;
    const auto usual = std::ranges::max(knowing, {}, [&](auto one) { return votes[value(one)]; });
    std::vector<std::string> problems;
    for (const auto one : knowing) {
      if (value(one) == value(usual)) continue;
      problems.push_back(printable(
          formatted("{} is of another race: its {} is {}, but that of {} is {}",
                    name_of(shards[one]), traits[one][trait].first, shortened(value(one), 200),
                    name_of(shards[usual]), shortened(value(usual), 200))));
    }
    if (!problems.empty()) throw bad_input(first_few(problems, "\n"));
  }
}

void require_each_once(const std::vector<comparison>& shards) {
  const auto count = shard_of(shards.front()).part.count;
  std::vector<std::vector<std::string>> folders(count + 1);
  for (const auto& one : shards) folders[shard_of(one).part.index].push_back(one.folder);
  std::vector<std::string> problems;
  for (std::size_t index = 1; index <= count; ++index) {
    const auto name = "shard " + describe(shard{.index = index, .count = count});
    if (folders[index].empty()) problems.push_back(name + " is missing");
    if (folders[index].size() < 2) continue;
    std::erase(folders[index], "");
    problems.push_back(name + " is repeated" + (folders[index].empty() ? "" : ": ") +
                       first_few(folders[index], ", "));
  }
  if (!problems.empty()) throw bad_input(first_few(problems, "\n"));
}

/// A file that was edited or cut could otherwise lose a regression.
void require_own_states(const comparison& one) {
  const auto& own = shard_of(one);
  const auto whole_deals = own.race_states / own.part.count;
  auto expected = whole_deals;
  for (auto rank = whole_deals * own.part.count; rank < own.race_states; ++rank) {
    expected += own.part.takes(rank) ? 1 : 0;
  }
  if (one.states.size() == expected && own.positions.size() == expected) return;
  throw bad_input(formatted("{} is damaged: it should have {}, each with a position", name_of(one),
                            counted(expected, "state")));
}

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
  if (!stopped.empty()) in_doubt.push_back(first_few(stopped, "; "));
  return join(in_doubt, "; ");
}

std::vector<std::string> notes_on_machines(const std::vector<comparison>& shards) {
  std::map<std::string, std::vector<std::string>> by_gpu;
  for (const auto& one : shards) {
    const auto& gpu = one.hardware.gpu;
    if (gpu) by_gpu[gpu->name].push_back(describe(shard_of(one).part));
  }
  std::vector<std::string> notes{formatted("Merged from {}.", counted(shards.size(), "shard"))};
  if (by_gpu.size() < 2) return notes;
  std::vector<std::string> models;
  models.reserve(by_gpu.size());
  for (const auto& [model, parts] : by_gpu) {
    models.push_back(formatted("{} on {}", first_few(parts, ", "), model));
  }
  notes.push_back(formatted(
      "The shards ran on different GPU models: {}. Each verdict holds for its shard's model.",
      join(models, "; ")));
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
      by_position.emplace(shard_of(one).positions[state], &one.states[state]);
    }
  }
  std::vector<state_comparison> states;
  states.reserve(by_position.size());
  for (const auto& [position, state] : by_position) states.push_back(std::move(*state));
  return states;
}
}  // namespace

comparison merge(std::vector<comparison> shards) {
  if (shards.empty()) throw bad_input("there are no shards to merge");
  refuse_foreign(shards);
  require_each_once(shards);
  std::ranges::for_each(shards, require_own_states);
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
  whole.unfinished = why_unfinished(ordered);
  whole.states = take_states(ordered);
  if (whole.unfinished.empty()) whole.unfinished = shortfall(whole.states);
  return whole;
}
}  // namespace photofinish::compare
