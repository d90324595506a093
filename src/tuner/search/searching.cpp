#include "tuner/search/searching.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
constexpr std::size_t looks_at_a_finalist = 2;
constexpr double finalists_lag = 1.03;
// A finalist that was only lucky falls back, and lets another in.
constexpr int most_final_rounds = 3;
constexpr double most_share_for_finals = 0.25;
constexpr double seconds_between_reports = 5;

class searcher {
 public:
  searcher(const session& context, scoreboard& board, trials& store)
      : m_session(context),
        m_board(board),
        m_runner(context, board, store),
        m_is_exhaustive(context.asked.chosen_strategy() == tune::strategy::exhaustive) {
    std::vector<variant> starts;
    for (const auto& one : context.states.groups) {
      m_groups.push_back(&one);
      const auto start = context.header ? context.header->starting_point(one.key) : std::nullopt;
      if (start) starts.push_back(*start);
    }
    m_search = tune::make_search(context.asked.chosen_strategy(), context.variants,
                                 context.asked.seed, starts);
  }

  /// Returns how many need no further trial.
  std::size_t resume() {
    for (const auto& [values, record] : m_board.records()) {
      const bool was_dropped =
          std::ranges::any_of(record.standings, [](auto& one) { return !one.second.is_whole; });
      if (!record.was_tried() || (m_is_exhaustive && was_dropped)) continue;
      m_search->tell(values, m_board.scores_of(values));
      ++m_begun;
    }
    return m_begun;
  }

  void take_over(first_builds begun) {
    for (auto& [values, build] : begun) {
      m_search->reserve(values);
      m_runner.begin({.values = values, .groups = m_groups}, std::move(build));
      ++m_begun;
    }
  }

  double seconds_for_finals() const {
    if (m_is_exhaustive) return 0;
    const auto looks = m_groups.size() * finalists() * looks_at_a_finalist;
    return static_cast<double>(looks) * m_session.baseline.look_seconds /
           static_cast<double>(m_session.workers.size());
  }

  void explore(double deadline) {
    const auto most = m_session.asked.most_variants.value_or(SIZE_MAX);
    bool has_more = true;
    while (now() < deadline) {
      while (has_more && m_begun < most && m_runner.has_room()) {
        const auto next = m_search->ask();
        has_more = next.has_value();
        if (!next) break;
        m_runner.begin({.values = *next, .groups = m_groups});
        ++m_begun;
      }
      if (m_runner.is_idle()) return;
      for (const auto& ended : m_runner.attend()) {
        m_search->tell(ended, m_board.scores_of(ended));
        report(deadline);
      }
    }
    m_runner.wind_down();
  }

  void hold_finals(double deadline) {
    work_off({}, deadline);
    for (int round = 0; round < most_final_rounds; ++round) {
      auto plans = final_plans();
      if (plans.empty() || now() >= deadline) break;
      progress::step("Looking again at " + counted(plans.size(), "finalist"));
      work_off(std::move(plans), deadline);
    }
    m_runner.wind_down();
  }

 private:
  std::size_t finalists() const { return m_is_exhaustive ? 12 : 4; }

  /// The groups' leaders come first, in case time runs out.
  std::list<trial_plan> final_plans() const {
    std::list<trial_plan> plans;
    for (std::size_t place = 0; place < finalists(); ++place) {
      for (const auto* one : m_groups) {
        const auto ranked = m_board.ranking(*one);
        if (place >= ranked.size() || ranked[place].final_looks >= looks_at_a_finalist ||
            ranked[place].merit * finalists_lag < ranked.front().merit) {
          continue;
        }
        auto plan = std::ranges::find(plans, ranked[place].values, &trial_plan::values);
        if (plan == plans.end()) {
          plan = plans.insert(
              plan,
              {.values = ranked[place].values, .looks = looks_at_a_finalist, .is_final = true});
        }
        plan->groups.push_back(one);
      }
    }
    return plans;
  }

  void work_off(std::list<trial_plan> plans, double deadline) {
    while (now() < deadline && !(plans.empty() && m_runner.is_idle())) {
      for (; !plans.empty() && m_runner.has_room(); plans.pop_front())
        m_runner.begin(plans.front());
      m_runner.attend();
    }
  }

  void report(double deadline) {
    const bool stays = now() >= m_next_report;
    if (stays) m_next_report = now() + seconds_between_reports;
    strings best;
    for (const auto* one : m_groups) {
      const auto ranked = m_board.ranking(*one);
      best.push_back(ranked.empty() ? "none" : formatted("{:.3f}x", ranked.front().mean));
    }
    (stays ? progress::step : progress::flash)(
        formatted("Searching: {}, {} left; best {}", counted(m_board.records().size(), "variant"),
                  format_duration(std::max(0.0, deadline - now())), join(best, " ")));
  }

  const session& m_session;
  scoreboard& m_board;
  runner m_runner;
  bool m_is_exhaustive;
  std::vector<const group*> m_groups;
  std::unique_ptr<tune::search> m_search;
  std::size_t m_begun = 0;
  double m_next_report = 0;
};
}  // namespace

std::size_t search_until(double deadline, const session& context, scoreboard& board, trials& store,
                         first_builds begun) {
  if (context.asked.retries_failures) store.forget_failures();
  for (const auto& [values, seen] : store.earlier(context.variants)) board.add(values, seen, false);
  searcher seeker(context, board, store);
  const auto resumed = seeker.resume();
  if (resumed > 0) progress::say("Going on from " + counted(resumed, "variant"));
  seeker.take_over(std::move(begun));
  const double finals = std::min(seeker.seconds_for_finals(),
                                 most_share_for_finals * std::max(0.0, deadline - now()));
  seeker.explore(deadline - finals);
  seeker.hold_finals(deadline);
  return resumed;
}
}  // namespace photofinish::tuner
