#include "tuner/confirm/confirming.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "tuner/confirm/nominees.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
constexpr double usual_rounds = 14;
// A race that has run out of time still has to stop its programs, and to answer.
constexpr double seconds_to_answer = 15;

class confirmation {
 public:
  confirmation(const session& context, const scoreboard& board, double deadline, strings& notes)
      : m_session(context), m_deadline(deadline), m_notes(notes) {
    for (const auto& one : context.states.groups) m_groups.emplace_back(context, board, one);
  }

  std::vector<group_result> run() {
    try {
      while (m_session.asked.confirms && (!open_groups().empty() || m_has_new_bystander)) {
        m_session.header ? race_header(*m_session.header) : race_variant();
      }
    } catch (const suites::out_of_budget&) {
      for (auto& one : m_groups) one.close("the budget ran out before its race; run it again");
      if (m_has_new_bystander) {
        m_notes.emplace_back(
            "No time was left to check that the new entries spare the other groups.");
      }
    }
    std::vector<group_result> results;
    for (auto& one : m_groups) {
      one.close("--search-only was given");
      results.push_back(one.result());
    }
    return results;
  }

 private:
  using group_list = std::vector<nominees*>;

  group_list open_groups() {
    group_list open;
    for (auto& one : m_groups) {
      if (one.next() != nullptr) open.push_back(&one);
    }
    return open;
  }

  verdicts race(const built_program& target, const source_tree& tree, const group_list& raced,
                double share_of_time) {
    const auto& asked = m_session.asked;
    race_order ordered{
        .base = program_of(m_session.base, m_session.tree),
        .target = program_of(target, tree),
        .tolerance = asked.tolerance,
        .budget = share_of_time * (m_deadline - now()),
        .timeout = asked.timeout.value_or(std::max(30.0, 10 * m_session.baseline.look_seconds)),
        .seed = asked.seed};
    if (ordered.budget <= 0) throw suites::out_of_budget();
    std::vector<const group*> subjects;
    verdicts found;
    for (const auto* one : raced) {
      const auto& subject = *subjects.emplace_back(&one->subject());
      const bool is_bystander = one->next() == nullptr;
      for (const auto& cell : subject.cells)
        ordered.cells[cell.key] = {subject.name, false, is_bystander};
      for (const auto& cell : subject.unseen)
        ordered.cells[cell.key] = {subject.name, true, is_bystander};
      if (!is_bystander)
        found[subject.name] = {.finding = finding::refused, .cause = target.failure};
    }
    if (!target.failure.empty()) return found;
    ordered.selections = m_session.states.selections_for(subjects);
    found = m_session.workers.ask<verdicts>(ordered, m_deadline + seconds_to_answer);
    for (const auto& [name, one] : found) {
      if (one.unusable_cells == 0) continue;
      const auto note =
          formatted("{}: base does not run {}.", name, counted(one.unusable_cells, "unseen cell"));
      if (std::ranges::count(m_notes, note) == 0) m_notes.push_back(note);
    }
    return found;
  }

  /// One race for all the open groups, and for those that a new entry might come to serve.
  void race_header(tune::policy_header header) {
    group_list raced;
    for (auto& one : m_groups) {
      if (one.is_confirmed()) {
        header.set(one.subject().key, one.result().candidates.front().searched.values, "");
        continue;
      }
      if (one.next() != nullptr) header.set(one.subject().key, one.next()->values, "");
      if (one.next() != nullptr || one.relies_on_fallback()) raced.push_back(&one);
    }
    progress::step("Building the rewritten header");
    const auto tree = m_session.builder.lay_out(header.text(), m_deadline);
    auto found = race(m_session.builder.build_base(tree, m_deadline), tree, raced, 1);

    std::string harm;
    m_has_new_bystander = false;
    for (auto* one : raced) {
      const auto& said = found[one->subject().name];
      if (one->next() != nullptr) {
        one->take(said);
        m_has_new_bystander |= one->relies_on_fallback();
      } else if (said.finding == finding::refused) {
        harm = formatted("the new entries harm {}, which has none: {}", one->subject().name,
                         said.cause);
      }
    }
    m_has_new_bystander &= harm.empty() && std::ranges::any_of(m_groups, &nominees::is_confirmed);
    if (harm.empty()) return;
    for (auto& one : m_groups) {
      one.refuse(harm);
      one.close(harm);
    }
  }

  /// One race for the groups that put the same variant forward.
  void race_variant() {
    auto raced = open_groups();
    const auto open = static_cast<double>(raced.size());
    const auto values = raced.front()->next()->values;
    std::erase_if(raced, [&](const auto* one) { return one->next()->values != values; });
    const auto target =
        m_session.builder.start_variant(m_session.tree, m_session.variants.definitions(values))
            .wait_until(m_deadline);
    if (!target) throw suites::out_of_budget();
    auto found = race(*target, m_session.tree, raced, static_cast<double>(raced.size()) / open);
    for (auto* one : raced) one->take(found[one->subject().name]);
  }

  const session& m_session;
  double m_deadline;
  strings& m_notes;
  std::vector<nominees> m_groups;
  bool m_has_new_bystander = false;  // it was last raced with an entry that it will not get
};
}  // namespace

double seconds_to_confirm(const session& context) {
  const auto& states = context.states;
  double cells = 0;
  for (const auto& one : states.groups)
    cells += static_cast<double>(one.cells.size() + one.unseen.size());
  const double lanes = std::max(states.unseen ? 2.0 : 1.0,
                                cells / static_cast<double>(context.baseline.cells.size()));
  const double racing = usual_rounds * 2 * lanes * context.baseline.look_seconds;
  return context.header ? racing + context.base.seconds
                        : racing * static_cast<double>(states.groups.size());
}

std::vector<group_result> confirm_winners(const session& context, const scoreboard& board,
                                          double deadline, strings& notes) {
  return confirmation(context, board, deadline, notes).run();
}
}  // namespace photofinish::tuner
