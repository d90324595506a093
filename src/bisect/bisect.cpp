#include "bisect/bisect.hpp"

#include "bisect/followed_state.hpp"
#include "bisect/hunt.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/program_glob.hpp"

namespace photofinish::bisect {
namespace {
using compare::comparison;

void take_ends_from(const comparison& saved, ab::request& racing) {
  if (!racing.base.empty()) return;
  const auto& [base, target] = saved.sides;
  if (base.sha.empty() || target.sha.empty() || !target.uncommitted_hash.empty()) {
    throw bad_input("--from: that comparison is not of two commits, so name GOOD and BAD too");
  }
  racing.base = base.sha;
  racing.target = target.sha;
}

/// Narrows `racing` to the state that changed most, of which there is one.
compare::state_comparison follow(const comparison& raced, ab::request& racing, bisection& result) {
  const auto state = *most_changed(raced);
  racing = narrowed(racing, raced, state);
  const auto others = std::ranges::count_if(raced.states, [&](const auto& other) {
    return other.is_change() && (other.id != state.id || other.suite != state.suite);
  });
  if (others > 0) {
    result.notes.push_back(
        formatted("{} changed too, perhaps at another commit. Follow one with -b and -a.",
                  counted(others, "other state")));
  }
  return state;
}

void follow_saved(const comparison& saved, const workspace::config& config, ab::request& racing,
                  bisection& result) {
  const auto state = follow(saved, racing, result);
  const bool is_race = saved.kind == compare::source::race;
  if (is_race && !racing.race.threshold) racing.race.threshold = state.threshold;
  if (is_race && !saved.sides.base.sha.empty()) return;
  // Files and built programs have names of their own, which the configuration may not know.
  if (std::ranges::none_of(config.suites, [&](const auto& suite) {
        const auto glob = workspace::program_glob::of(suite);
        return suite.name == state.suite || (glob && glob->could_match_file(state.suite));
      })) {
    racing.suites.clear();
  }
}

void explain_likeness(const comparison& ends, bisection& result) {
  result.verdict = ends.verdict();
  result.was_cut_short = !ends.unfinished.empty();
  std::ranges::copy(ends.notes, std::back_inserter(result.notes));
  auto cause = ends.unfinished;
  if (!ends.states.empty() && ends.verdict() != compare::verdict::unchanged) {
    const auto& state = *ends.by_importance().front();
    if (!state.reason.empty()) cause = describe(state.id) + ": " + state.reason;
  }
  result.reason =
      formatted("No state is slower or faster on BAD than on GOOD ({}){}. See {}",
                report::tally_phrase(ends), cause.empty() ? "" : "; " + cause, ends.folder);
  if (result.verdict == compare::verdict::regression) {
    result.notes.emplace_back("To find where a state began to fail, use 'git bisect run'.");
  }
}

/// Half of the budget is kept for the search.
comparison race_ends(const line& commits, const ab::request& racing, track& course) {
  progress::say(formatted("Racing the ends, {} apart", counted(commits.size() - 1, "commit")));
  try {
    return course.race(racing, {.base = commits.front().sha, .target = commits.back().sha}, 0.5);
  } catch (const unfit_commit& error) {
    throw cannot_finish(formatted(
        "an end cannot be skipped, so name a commit near it that works. With GOOD as the base and "
        "BAD as the target, {}",
        error.what()));
  }
}

void trace(const line& commits, ab::request racing, track& course, const repo::repository& user,
           bisection& result) {
  const auto ends = race_ends(commits, racing, course);
  result.warnings = ends.warnings;
  if (most_changed(ends) == nullptr) return explain_likeness(ends, result);
  const auto state = follow(ends, racing, result);
  progress::say(printable("Following " + report::state_phrase(state.suite, state.id, false)));

  // Afresh, since the largest of many changes is likely to be overstated.
  referee judge_of_steps(course, std::move(racing), state.id, result.steps);
  const auto again = judge_of_steps.repeat(state, commits.front(), commits.back());
  if (again.finding != finding::changed || !again.change) {
    result.was_cut_short = true;
    result.reason =
        formatted("{} changed at the ends, but not when it was raced alone. {}", describe(state.id),
                  again.reason.empty() ? "See " + again.folder : again.reason);
    return;
  }
  result.followed = state;
  result.verdict =
      looks_slower(state) ? compare::verdict::regression : compare::verdict::improvement;
  try {
    hunt(commits, *again.change, judge_of_steps, user, result);
  } catch (const cannot_finish& error) {
    result.was_cut_short = true;
    result.reason = formatted("The search was cut short: {}.", error.what());
  }
}
}  // namespace

bisection run(request asked) {
  const double started = now();
  auto& racing = asked.racing;
  if (asked.from) {
    if (most_changed(*asked.from) == nullptr) {
      throw bad_input("--from: no state to follow is slower or faster in that comparison");
    }
    take_ends_from(*asked.from, racing);
  }
  const repo::repository user(fs::current_path());
  bisection result{
      .ends = {.base = {.label = racing.base, .sha = user.commit_of(racing.base)},
               .target = {.label = racing.target, .sha = user.commit_of(racing.target)}},
      .seed = racing.race.seed};
  const auto commits = line_between(user, result.ends.base.sha, result.ends.target.sha);
  track course(asked, user, {.base = commits.front().sha, .target = commits.back().sha});
  if (asked.from) follow_saved(*asked.from, course.config(), racing, result);
  trace(commits, racing, course, user, result);
  result.race_seconds = course.seconds_raced();
  result.seconds = now() - started;
  return result;
}
}  // namespace photofinish::bisect
