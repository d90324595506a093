#include "bisect/bisect.hpp"

#include "bisect/followed_state.hpp"
#include "bisect/track.hpp"
#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/program_glob.hpp"

namespace photofinish::bisect {
namespace {
using compare::comparison;

constexpr int most_races_per_step = 3;
constexpr int most_confirmations = 2;

/// The steps of a line so far, by position.
using trail = std::map<std::size_t, step>;

findings findings_of(const trail& taken, std::size_t commits, const estimate& whole,
                     double margin) {
  findings known(commits);
  for (const auto& [at, one] : taken) {
    known[at] = one.change ? judge(*one.change, whole, margin) : finding::skipped;
  }
  known.front() = finding::unchanged;
  known.back() = finding::changed;
  return known;
}

class bisector {
 public:
  bisector(const request& asked, const repo::repository& user, const line& commits,
           bisection& result)
      : m_user(&user),
        m_track(asked, user, {.base = commits.front().sha, .target = commits.back().sha}),
        m_racing(asked.racing),
        m_result(&result) {}

  double seconds_raced() const { return m_track.seconds_raced(); }

  /// Chooses the state, and gives the size of its change. Nothing if the ends do not differ.
  std::optional<estimate> race_ends(const line& commits, const std::optional<comparison>& from) {
    if (from) follow_saved(*from);
    // Half of the budget is kept for the search.
    const auto ends =
        m_track.race(m_racing, {.base = commits.front().sha, .target = commits.back().sha}, 0.5);
    m_result->warnings = ends.warnings;
    if (most_changed(ends) == nullptr) {
      explain_likeness(ends);
      return std::nullopt;
    }
    const auto state = follow(ends);
    progress::say(printable("Following " + report::state_phrase(state.suite, state.id, false)));

    // Afresh, since the largest of many changes is likely to be overstated.
    const auto again = take_step(purpose::ends, commits.front(), commits.back(), {}, &state);
    if (again.finding != finding::changed) {
      m_result->was_cut_short = true;
      m_result->reason = formatted("{} changed at the ends, but not when it was raced alone. {}",
                                   describe(state.id),
                                   again.reason.empty() ? "See " + again.folder : again.reason);
      return std::nullopt;
    }
    m_result->followed = state;
    m_result->verdict =
        looks_slower(state) ? compare::verdict::regression : compare::verdict::improvement;
    return again.change;
  }

  void search(const line& commits, const estimate& whole) {
    trail taken;
    std::optional<step> confirmation;
    for (int tries = 0; tries < most_confirmations; ++tries) {
      const auto [parent, suspect] = narrow(commits, whole, culprit_margin, taken);
      confirmation.reset();
      if (parent + 1 != suspect) break;
      confirmation = take_step(purpose::parent, commits[parent], commits[suspect], whole);
      if (confirmation->finding == finding::changed) return blame(*confirmation, whole);
      if (confirmation->finding != finding::unchanged) break;
      // One of the two was misjudged.
      taken.erase(parent);
      taken.erase(suspect);
    }
    if (confirmation && confirmation->finding == finding::unchanged) {
      m_result->range = commits;
      m_result->reason =
          "The steps contradict each other: the suspect does not differ from its parent. Check "
          "the machine with 'photofinish calibrate'.";
      return;
    }
    const auto [first, last] = narrow(commits, whole, range_margin, taken);
    const auto known = findings_of(taken, commits.size(), whole, range_margin);
    explain_range(std::span(known).subspan(first, last - first));
  }

 private:
  compare::state_comparison follow(const comparison& raced) {
    const auto state = *most_changed(raced);
    m_state = state.id;
    m_racing = narrowed(m_racing, raced, state);
    const auto others = std::ranges::count_if(raced.states, [&](const auto& other) {
      return other.is_change() && (other.id != state.id || other.suite != state.suite);
    });
    if (others > 0) {
      m_result->notes.push_back(
          formatted("{} changed too, perhaps at another commit. Follow one with -b and -a.",
                    counted(others, "other state")));
    }
    return state;
  }

  void follow_saved(const comparison& saved) {
    const auto state = follow(saved);
    const bool is_race = saved.kind == compare::source::race;
    if (is_race && !m_racing.race.threshold) m_racing.race.threshold = state.threshold;
    if (is_race && !saved.sides.base.sha.empty()) return;
    // Files and built programs have names of their own, which the configuration may not know.
    if (std::ranges::none_of(m_track.config().suites, [&](const auto& suite) {
          const auto glob = workspace::program_glob::of(suite);
          return suite.name == state.suite || (glob && glob->could_match_file(state.suite));
        })) {
      m_racing.suites.clear();
    }
  }

  void explain_likeness(const comparison& ends) {
    m_result->verdict = ends.verdict();
    m_result->was_cut_short = !ends.unfinished.empty();
    std::ranges::copy(ends.notes, std::back_inserter(m_result->notes));
    auto cause = ends.unfinished;
    if (!ends.states.empty() && ends.verdict() != compare::verdict::unchanged) {
      const auto& state = *ends.by_importance().front();
      if (!state.reason.empty()) cause = describe(state.id) + ": " + state.reason;
    }
    m_result->reason =
        formatted("No state is slower or faster on BAD than on GOOD ({}).{} See {}",
                  report::tally_phrase(ends), cause.empty() ? "" : " " + cause + ".", ends.folder);
  }

  /// Adds one race's rounds, or says why the commit cannot be judged.
  void add_race(step& taken, const ab::request& asked, std::vector<double>& log_ratios) {
    const auto raced = m_track.race(asked, {.base = taken.base, .target = taken.target.sha});
    taken.folder = raced.folder;
    m_last_race = raced;
    const auto* state = state_in(raced, m_state);
    if (state != nullptr && (state->is_broken() || (state->status != compare::status::unresolved &&
                                                    !state->was_judged()))) {
      taken.reason = report::status_phrase(state->status) +
                     (state->reason.empty() ? "" : ": " + state->reason);
      return;
    }
    if (state == nullptr || !state->was_judged()) {
      throw cannot_finish(raced.unfinished.empty() ? "the state was not raced" : raced.unfinished);
    }
    // An even number, so that the lead goes on alternating.
    for (std::size_t round = 0; round < state->observations.size() / 2 * 2; ++round) {
      log_ratios.push_back(state->observations[round].log_ratio);
    }
    taken.rounds = log_ratios.size();
    taken.change = estimate::of(log_ratios, state->tick);
  }

  /// Judges against `whole`; or, at the ends, whether the change that was `seen` repeats.
  step take_step(purpose why, const commit& base, const commit& target, const estimate& whole,
                 const compare::state_comparison* seen = nullptr) {
    step taken{.purpose = why, .base = base.sha, .target = target};
    const double size = seen != nullptr ? std::log1p(seen->delta.value_or(0)) : whole.value;
    auto asked = m_racing;
    // A race then ends about when it can tell the two ends apart, be the change small or large.
    asked.race.threshold = std::min(culprit_margin * std::abs(size), 0.5);
    std::vector<double> log_ratios;
    for (int race = 0; race < most_races_per_step; ++race) {
      try {
        add_race(taken, asked, log_ratios);
      } catch (const unfit_commit& error) {
        progress::say(error.what());
        const std::string cause = error.what();
        taken.reason = cause.substr(0, cause.find(". The end of "));
        taken.folder = error.folder;
      } catch (const bad_input& error) {
        taken.reason = error.what();
      }
      if (!taken.reason.empty() || !taken.change) {
        taken.finding = finding::skipped;
        taken.change.reset();
        break;
      }
      if (seen == nullptr) {
        taken.finding = judge(*taken.change, whole, culprit_margin);
        if (taken.finding != finding::unsure) break;
        continue;
      }
      const double repeated = size > 0 ? taken.change->value : -taken.change->value;
      taken.finding = repeated > std::max(taken.change->half_width, seen->threshold / 2)
                          ? finding::changed
                          : finding::unsure;
      if (taken.change->half_width < culprit_margin * repeated) break;
    }
    progress::say(describe(taken));
    return m_result->steps.emplace_back(std::move(taken));
  }

  bracket narrow(const line& commits, const estimate& whole, double margin, trail& taken) {
    while (true) {
      const auto known = findings_of(taken, commits.size(), whole, margin);
      const auto left = bracket_of(known);
      m_result->range.assign(&commits[left.unchanged], &commits[left.changed] + 1);
      const auto next = next_to_try(known);
      if (!next) return left;
      progress::say(printable(formatted("{} left. Trying {} {}",
                                        counted(left.changed - left.unchanged, "commit"),
                                        abbreviated(commits[*next].sha), commits[*next].subject)));
      taken.insert_or_assign(*next,
                             take_step(purpose::search, commits.front(), commits[*next], whole));
    }
  }

  /// A branch is raced against where it began, since it lacks what its parent has gained since.
  void blame(const step& confirmed, const estimate& whole) {
    const auto evidence = m_last_race;
    for (const auto& branch : branches_merged_by(*m_user, confirmed.target, confirmed.base)) {
      const auto tip = take_step(purpose::branch, branch.front(), branch.back(), whole);
      if (tip.finding != finding::changed || !tip.change) continue;
      if (!m_result->merged_by) m_result->merged_by = confirmed.target;
      return search(branch, *tip.change);
    }
    m_result->culprit = confirmed;
    if (confirmed.target.parents.size() > 1) {
      m_result->notes.emplace_back(
          "The culprit is a merge, and no branch of it was shown to have the change on its own.");
    }
    std::ranges::copy(evidence.notes, std::back_inserter(m_result->notes));
    for (const auto& warning : evidence.warnings) {
      if (std::ranges::count(m_result->warnings, warning) == 0) {
        m_result->warnings.push_back(warning);
      }
    }
  }

  void explain_range(std::span<const std::optional<finding>> known) {
    std::vector<std::string> causes;
    const auto count = [&](finding kind) { return std::ranges::count(known, kind); };
    if (count(finding::partly) > 0)
      causes.emplace_back("The change is spread over several commits.");
    if (const auto skipped = count(finding::skipped); skipped > 0) {
      causes.push_back(counted(skipped, "commit") + " could not be built or run.");
    }
    if (const auto unsure = count(finding::unsure); unsure > 0) {
      causes.push_back(counted(unsure, "commit") + " could not be judged for the noise.");
    }
    m_result->reason = causes.empty() ? "A race against its parent did not confirm the suspect."
                                      : join(causes, " ");
  }

  const repo::repository* m_user;
  track m_track;
  ab::request m_racing;
  results::state_id m_state;
  comparison m_last_race;
  bisection* m_result;
};

void take_ends_from(const comparison& saved, ab::request& racing) {
  if (most_changed(saved) == nullptr) {
    throw bad_input("--from: no state of that comparison is slower or faster");
  }
  if (!racing.base.empty()) return;
  const auto& [base, target] = saved.sides;
  if (base.sha.empty() || target.sha.empty() || !target.uncommitted_hash.empty()) {
    throw bad_input("--from: that comparison is not of two commits, so name GOOD and BAD too");
  }
  racing.base = base.sha;
  racing.target = target.sha;
}
}  // namespace

bisection run(request asked) {
  const double started = now();
  if (asked.from) take_ends_from(*asked.from, asked.racing);
  const repo::repository user(fs::current_path());
  const auto& racing = asked.racing;
  bisection result{
      .ends = {.base = {.label = racing.base, .sha = user.commit_of(racing.base)},
               .target = {.label = racing.target, .sha = user.commit_of(racing.target)}},
      .seed = racing.race.seed};
  const auto commits = line_between(user, result.ends.base.sha, result.ends.target.sha);
  bisector hunt(asked, user, commits, result);
  progress::say(formatted("Racing the ends, {} apart", counted(commits.size() - 1, "commit")));
  if (const auto whole = hunt.race_ends(commits, asked.from)) {
    try {
      hunt.search(commits, *whole);
    } catch (const cannot_finish& error) {
      result.was_cut_short = true;
      result.reason = formatted("The search was cut short: {}.", error.what());
    }
  }
  result.race_seconds = hunt.seconds_raced();
  result.seconds = now() - started;
  return result;
}
}  // namespace photofinish::bisect
