#include "bisect/hunt.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::bisect {
namespace {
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

std::string why_no_culprit(std::span<const std::optional<finding>> range) {
  std::vector<std::string> causes;
  const auto count = [&](finding kind) { return std::ranges::count(range, kind); };
  if (count(finding::partly) > 0) {
    causes.emplace_back(
        "The change is spread over several commits. To find each, bisect the range's parts.");
  }
  if (const auto skipped = count(finding::skipped); skipped > 0) {
    causes.push_back(counted(skipped, "commit") + " could not be built or run.");
  }
  if (const auto unsure = count(finding::unsure); unsure > 0) {
    causes.push_back(counted(unsure, "commit") + " could not be judged for the noise.");
  }
  return causes.empty() ? "A race against its parent did not confirm the suspect."
                        : join(causes, " ");
}

class hunter {
 public:
  hunter(referee& judge_of_steps, const repo::repository& user, bisection& result)
      : m_referee(&judge_of_steps), m_user(&user), m_result(&result) {}

  void search(const line& commits, const estimate& whole) {
    trail taken;
    for (int tries = 1;; ++tries) {
      const auto [parent, suspect] = narrow(commits, whole, culprit_margin, taken);
      if (parent + 1 != suspect) break;
      const auto confirmation =
          m_referee->judge_against(whole, purpose::parent, commits[parent], commits[suspect]);
      if (confirmation.finding == finding::changed) return blame(confirmation, whole);
      if (confirmation.finding != finding::unchanged) break;
      if (tries == most_confirmations) return give_up(commits);
      // One of the two was misjudged.
      taken.erase(parent);
      taken.erase(suspect);
    }
    const auto [first, last] = narrow(commits, whole, range_margin, taken);
    const auto known = findings_of(taken, commits.size(), whole, range_margin);
    m_result->reason = why_no_culprit(std::span(known).subspan(first, last - first));
  }

 private:
  bracket narrow(const line& commits, const estimate& whole, double margin, trail& taken) {
    while (true) {
      const auto known = findings_of(taken, commits.size(), whole, margin);
      const auto left = bracket_of(known);
      m_result->range.assign(&commits[left.unchanged], &commits[left.changed] + 1);
      const auto next = next_to_try(known);
      if (!next) return left;
      const auto& middle = commits[*next];
      progress::say(printable(formatted("{} left. Trying {} {}",
                                        counted(left.changed - left.unchanged, "commit"),
                                        abbreviated(middle.sha), middle.subject)));
      taken.insert_or_assign(
          *next, m_referee->judge_against(whole, purpose::search, commits.front(), middle));
    }
  }

  /// A branch is raced against where it began, since it lacks what its parent has gained since.
  void blame(const step& confirmed, const estimate& whole) {
    const auto evidence = m_referee->last_race();
    for (const auto& branch : branches_merged_by(*m_user, confirmed.target, confirmed.base)) {
      const auto tip =
          m_referee->judge_against(whole, purpose::branch, branch.front(), branch.back());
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

  void give_up(const line& commits) {
    m_result->range = commits;
    m_result->reason =
        "The steps contradict each other: the suspect does not differ from its parent. Check the "
        "machine with 'photofinish calibrate'.";
  }

  referee* m_referee;
  const repo::repository* m_user;
  bisection* m_result;
};
}  // namespace

void hunt(const line& commits, const estimate& whole, referee& judge_of_steps,
          const repo::repository& user, bisection& result) {
  hunter(judge_of_steps, user, result).search(commits, whole);
}
}  // namespace photofinish::bisect
