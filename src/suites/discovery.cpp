#include "suites/command_suite.hpp"
#include "suites/linked_process.hpp"
#include "suites/linked_suite.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <map>

namespace photofinish::suites {
namespace {
struct first_contact {
  std::optional<protocol::catalog> catalog;
  std::optional<side_failure> failure;
  bool is_plain = false;
};

first_contact meet(const suite_spec& spec, side one, const conditions& under) {
  if (!spec.programs[one]) return {};
  linked_process process(spec, one, under);
  try {
    auto catalog = process.greet();
    if (!catalog) return {.is_plain = true};
    process.ask_to_quit();
    process.await_exit();
    return {.catalog = std::move(catalog)};
  } catch (const side_failure& failure) {
    return {.failure = failure};
  }
}

/// The target's states in its order, then those that only base has.
std::vector<suite_state> match_states(const per_side<first_contact>& sides) {
  std::vector<suite_state> states;
  std::map<results::state_id, std::size_t> known;
  for (const auto one : {side::target, side::base}) {
    const auto listed = sides[one].catalog.value_or(protocol::catalog{}).states;
    std::map<results::state_id, int> occurrences;
    for (std::size_t position = 0; position < listed.size(); ++position) {
      auto id = listed[position];
      // A program may register one name twice.
      if (const int nth = ++occurrences[matching_key(id)]; nth > 1) {
        id.benchmark += formatted(" #{}", nth);
      }
      const auto [entry, is_new] = known.try_emplace(matching_key(id), states.size());
      if (is_new) {
        using enum results::timer_kind;
        states.push_back({.id = id, .timer = id.device ? cuda_events : cpu_clock});
      }
      states[entry->second].position[one] = position;
    }
  }
  // A side that cannot start is taken to have, and to fail, all of the other's states.
  for (const auto one : results::both_sides) {
    if (!sides[one].failure) continue;
    for (auto& state : states) state.position[one] = 0;
  }
  return states;
}

std::vector<std::string> unmatched_on_every_side(const per_side<first_contact>& sides) {
  const auto& base = sides.base.catalog;
  const auto& target = sides.target.catalog;
  if (!base || !target) return (base ? base : target).value_or(protocol::catalog{}).unmatched;
  auto names = target->unmatched;
  std::erase_if(names,
                [&](const auto& name) { return std::ranges::count(base->unmatched, name) == 0; });
  return names;
}
}  // namespace

discovered discover(const suite_spec& spec, const conditions& under) {
  if (spec.is_command) return {.driver = std::make_unique<command_suite>(spec)};

  const per_side<first_contact> sides{.base = meet(spec, side::base, under),
                                      .target = meet(spec, side::target, under)};
  const bool any_plain = sides.base.is_plain || sides.target.is_plain;
  const bool any_linked = sides.base.catalog || sides.target.catalog;
  if (any_plain && any_linked) {
    throw bad_input(
        formatted("suite {}: {} links the photofinish harness and the other side does "
                  "not, so their times cannot be compared",
                  spec.name, sides.base.catalog ? "base" : "target"));
  }
  if (any_plain) {
    under.note(formatted("Suite {} does not link the harness, so it is timed whole.", spec.name));
  }
  // With no side working, running it as a command records how each one fails.
  if (!any_linked) return {.driver = std::make_unique<command_suite>(spec)};

  const bool may_launch_early = std::ranges::none_of(results::both_sides, [&](side one) {
    const auto& catalog = sides[one].catalog;
    return catalog && catalog->uses_cuda_already;
  });
  const failures cannot_start{.base = sides.base.failure, .target = sides.target.failure};
  discovered found{.driver = std::make_unique<linked_suite>(spec, match_states(sides), cannot_start,
                                                            may_launch_early),
                   .unmatched = unmatched_on_every_side(sides)};
  if (sides.base.failure) {
    found.obstacle =
        formatted("suite {} does not start on base: it {}", spec.name, sides.base.failure->what());
  }
  return found;
}
}  // namespace photofinish::suites
