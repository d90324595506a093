#include "suites/command_suite.hpp"
#include "suites/first_contact.hpp"
#include "suites/linked_suite.hpp"
#include "suites/skim.hpp"
#include "suites/stock/suite.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <map>

namespace photofinish::suites {
namespace {
/// The target's states in its order, then those that only base has.
std::vector<suite_state> match_states(const per_side<first_contact>& sides, program_kind kind) {
  std::vector<suite_state> states;
  std::map<results::state_id, std::size_t> known;
  for (const auto one : {side::target, side::base}) {
    const auto listed =
        with_repeats_numbered(sides[one].catalog.value_or(protocol::catalog{}).states);
    for (std::size_t position = 0; position < listed.size(); ++position) {
      const auto& id = listed[position];
      const auto [entry, is_new] = known.try_emplace(matching_key(id), states.size());
      if (is_new) {
        using enum results::timer_kind;
        const bool is_wall =
            kind == program_kind::google_benchmark || kind == program_kind::transfer;
        const auto on_host = is_wall ? whole_process : cpu_clock;
        states.push_back({.id = id, .timer = id.device ? cuda_events : on_host});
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

std::optional<program_kind> common_kind(const suite_spec& spec,
                                        const per_side<first_contact>& sides) {
  const auto& base = sides.base.kind;
  const auto& target = sides.target.kind;
  if (base && target && base != target) {
    throw bad_input(
        formatted("suite {}: base {} and the target {}, so their times cannot be compared",
                  spec.name, describe(*base), describe(*target)));
  }
  return base ? base : target;
}

std::unique_ptr<suite> driver_for(suite_spec spec, program_kind kind,
                                  std::vector<suite_state> states, per_side<first_contact> sides) {
  const failures cannot_start{.base = sides.base.failure, .target = sides.target.failure};
  if (kind != program_kind::linked) {
    return std::make_unique<stock_suite>(
        std::move(spec), std::move(states),
        per_side<std::unique_ptr<dialect>>{std::move(sides.base.stock),
                                           std::move(sides.target.stock)},
        cannot_start);
  }
  const bool may_launch_early = std::ranges::none_of(results::both_sides, [&](side one) {
    const auto& catalog = sides[one].catalog;
    return catalog && catalog->uses_cuda_already;
  });
  return std::make_unique<linked_suite>(std::move(spec), std::move(states), cannot_start,
                                        may_launch_early);
}
}  // namespace

discovered discover(const suite_spec& spec, const conditions& under) {
  if (spec.is_command) return {.driver = std::make_unique<command_suite>(spec)};

  per_side<first_contact> sides{.base = meet(spec, side::base, under),
                                .target = meet(spec, side::target, under)};
  discovered found{.unmatched = unmatched_on_every_side(sides),
                   .a_side_failed = sides.base.failure || sides.target.failure};
  const auto kind = common_kind(spec, sides);
  if (kind == program_kind::plain) {
    under.note(formatted(
        "Suite {} links no benchmark library that photofinish knows, so it is timed whole.",
        spec.name));
  }
  // With no side working, running it as a command records how each one fails.
  if (!kind || kind == program_kind::plain) {
    found.driver = std::make_unique<command_suite>(spec);
    return found;
  }

  for (const auto one : {side::target, side::base}) {
    const auto& failure = sides[one].failure;
    if (!failure || (one == side::target && sides.base.catalog)) continue;
    found.obstacle =
        formatted("suite {} does not start on {}: it {}", spec.name, name(one), failure->what());
  }
  auto states = match_states(sides, *kind);
  if (spec.skims == skimming::always ||
      (spec.skims == skimming::unless_linked && kind != program_kind::linked)) {
    found.left_out = skim(states, [&](const results::state_id& id) {
      return kind == program_kind::google_benchmark ? with_arguments_as_axes(id) : id;
    });
  }
  found.driver = driver_for(spec, *kind, std::move(states), std::move(sides));
  return found;
}
}  // namespace photofinish::suites
