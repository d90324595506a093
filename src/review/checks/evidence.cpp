#include "report/phrases.hpp"
#include "review/checks/checks.hpp"
#include "review/gather/diff.hpp"
#include "review/gather/edits.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
namespace phrases = photofinish::report;

struct subject {
  place at;
  std::string what;
};

std::optional<subject> device_code_in(change& reviewed, const changed_file& file) {
  if (!is_product(file.role)) return std::nullopt;
  const auto changed = changed_device_code(reviewed, file);
  if (changed.empty()) return std::nullopt;
  return subject{
      changed[0].at,
      formatted("Device code changed ({}{})", changed[0].name,
                changed.size() > 1 ? formatted(" and {} more", changed.size() - 1) : "")};
}

std::vector<subject> what_needs_a_race(change& reviewed) {
  std::vector<subject> found;
  for (const auto& file : reviewed.files) {
    if (file.role == role::tuning && changes_code(reviewed, file)) {
      found.push_back({file.first_place(), "This tuning header changed"});
    } else if (auto device_code = device_code_in(reviewed, file)) {
      found.push_back(std::move(*device_code));
    }
  }
  return found;
}

/// Empty if the race's target has the product's code as it is under review.
std::string why_stale(const change& reviewed, const compare::side_description& target) {
  const auto& raced = target.uncommitted_hash.empty() ? target.sha : target.uncommitted_hash;
  const auto tree = reviewed.git.attempt(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", raced + "^{tree}"});
  auto other = formatted("the attached race is of other code, {}", phrases::side_phrase(target));
  if (!tree) return other;
  for (const auto& file : files_changed(reviewed.git, *tree, reviewed.head.commit())) {
    if (is_product(reviewed.role_of(file.path)))
      return formatted("{}: {} differs", other, file.path);
  }
  return "";
}

/// Empty if the race vouches for the change.
std::string why_no_evidence(const compare::comparison& race, const report& known) {
  if (!race.unfinished.empty()) return "the attached race did not finish";
  const auto& [base, target] = race.sides;
  if (!base.sha.empty() && base.sha == target.sha &&
      base.uncommitted_hash == target.uncommitted_hash) {
    return "the attached race has the same code on both sides";
  }
  if (race.shard) return "the attached race is only one shard";
  if (std::ranges::none_of(race.states,
                           [](const auto& state) { return state.delta.has_value(); })) {
    return "the attached race compared no state";
  }
  strings wanted;
  for (const auto& suite : known.suites) {
    if (!suite.is_chosen_by_paths) continue;
    // A glob's programs are suites under their own names.
    if (suite.is_glob ||
        std::ranges::count(race.states, suite.name, &compare::state_comparison::suite) > 0) {
      return "";
    }
    wanted.push_back(suite.name);
  }
  if (wanted.empty() || race.kind != compare::source::race) return "";
  return "the attached race left out " + join(wanted, ", ");
}

std::string regressions_in(const compare::comparison& race) {
  const phrases::state_namer name_of_state(race);
  strings worst;
  std::size_t count = 0;
  for (const auto* state : race.by_importance()) {
    if (!state->is_regression() || state->accepted || ++count > 3) continue;
    worst.push_back(formatted("{} ({})", name_of_state(*state),
                              state->is_broken() ? phrases::status_phrase(state->status)
                                                 : phrases::change_phrase(*state)));
  }
  if (count == 0) return "";
  return formatted("The attached race has {}: {}{}.", counted(count, "regression"),
                   join(worst, "; "), count > worst.size() ? "; and more" : "");
}
}  // namespace

void check_tests(change& reviewed, findings& found) {
  for (const auto& file : reviewed.files) {
    if (file.role == role::tests && !file.is_deleted() && changes_code(reviewed, file)) return;
  }
  for (const auto& file : reviewed.files) {
    const auto changed = file.role == role::tuning ? std::nullopt : device_code_in(reviewed, file);
    if (changed)
      found.push_back(checks::no_test.at(changed->at, changed->what + ", and no test did."));
  }
}

void check_race(change& reviewed, const std::optional<compare::comparison>& race, report& into,
                findings& found) {
  const auto subjects = what_needs_a_race(reviewed);
  std::string lack = "no race is attached";
  if (race) {
    const auto& target = race->sides.target;
    if (target.sha.empty()) {
      into.unknown.emplace_back(
          "The attached comparison names no commit, so it may be of other code.");
    }
    const auto stale = target.sha.empty() ? "" : why_stale(reviewed, target);
    into.race = formatted("{}: {}{}.", name(race->verdict()), phrases::tally_phrase(*race),
                          stale.empty() ? "" : "; but " + stale);
    lack = stale.empty() ? why_no_evidence(*race, into) : stale;
    if (const auto problem = regressions_in(*race);
        stale.empty() && !problem.empty() && !reviewed.files.empty()) {
      found.push_back(checks::race_regression.at(
          subjects.empty() ? reviewed.files[0].first_place() : subjects[0].at, problem));
    }
  }
  if (lack.empty()) return;
  for (const auto& [at, what] : subjects) {
    found.push_back(checks::no_race.at(at, formatted("{}, and {}.", what, lack)));
  }
}
}  // namespace photofinish::review
