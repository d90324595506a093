#include "store/trend.hpp"

#include "store/history_file.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::store {
namespace {
using compare::status;

/// One race's finding, from its earlier revision to its later one. Changes are log ratios.
struct finding {
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t order = 0;
  bool is_reversed = false;
  const result_record* result = nullptr;

  bool is_change() const {
    return result->status == status::slower || result->status == status::faster;
  }
  bool is_settled() const {
    return (is_change() || result->status == status::same) && result->change.delta > -1 &&
           result->change.low > -1 && result->change.high > -1;
  }
  double change() const { return std::log1p(result->change.delta) * (is_reversed ? -1 : 1); }
  double margin() const {
    return (std::log1p(result->change.high) - std::log1p(result->change.low)) / 2;
  }
};

/// The sum of the steps that lead to a revision.
struct level {
  double change = 0;
  double squared_margin = 0;
  std::optional<std::size_t> broken_since;
};

/// By revision; for each the nearest base comes first, and of one pair the latest race.
std::vector<finding> findings_in(const std::vector<result_record>& results, const timeline& line) {
  std::vector<finding> found;
  for (const auto& result : results) {
    const auto& race = line.races.at(result.race);
    const auto [base, target] = race.revision;
    if (base == target) continue;
    found.push_back({.from = std::min(base, target),
                     .to = std::max(base, target),
                     .order = race.order,
                     .is_reversed = target < base,
                     .result = &result});
  }
  std::sort(found.begin(), found.end(), [](const finding& a, const finding& b) {
    if (a.to != b.to) return a.to < b.to;
    return a.from != b.from ? a.from > b.from : a.order > b.order;
  });
  return found;
}

class step_finder {
 public:
  explicit step_finder(const timeline& line) : m_line(line) {
    m_levels.reserve(line.revisions.size());
  }

  /// In the order of `findings_in`.
  void take(const finding& race) {
    if (m_levels.size() <= race.to) move_to(race.to);
    if (!race.is_reversed) take_failure(race);
    const bool was_raced_again = !m_bases_here.empty() && m_bases_here.back() == race.from;
    if (!race.is_settled() || was_raced_again) return;
    take_change(race);
    m_bases_here.push_back(race.from);
  }

  std::vector<step> steps() && { return std::move(m_steps); }

 private:
  void move_to(std::size_t revision) {
    while (m_levels.size() <= revision) {
      const auto previous = m_line.revisions[m_levels.size()].previous;
      m_levels.push_back(previous ? m_levels[*previous] : level{});
    }
    m_bases_here.clear();
    m_change_here = 0;
  }

  /// Against a base from before a failure, a race shows whether that lasts. Against a later one it
  /// can only show another: two revisions with one wrong output agree.
  void take_failure(const finding& race) {
    auto& broken_since = m_levels.back().broken_since;
    const bool spans_the_failure = broken_since && race.from < *broken_since;
    if (spans_the_failure && race.is_settled()) broken_since.reset();
    if (spans_the_failure || !race.result->broke) return;
    m_steps.push_back({.revision = race.to, .base = race.from, .status = race.result->status});
    broken_since = race.to;
  }

  void take_change(const finding& race) {
    auto& here = m_levels.back();
    const auto [entry, is_new_base] = m_bases.try_emplace(race.from, m_levels[race.from]);
    auto& base = entry->second;
    const double explained = here.change - base.change;
    const double rest = race.change() - explained;
    const double squared_margin = race.margin() * race.margin();
    const double doubt =
        std::sqrt(squared_margin + std::abs(here.squared_margin - base.squared_margin));
    const bool is_step = explained == 0
                             ? race.is_change()
                             : std::abs(rest) >= race.result->threshold && std::abs(rest) > doubt;
    if (!is_step) return;

    // A new base may lie within the span of an earlier step, on either side of its cause.
    if (is_new_base && (!race.is_change() || rest * race.change() <= 0)) {
      base.change -= rest;
      return;
    }
    // What only a new, older base shows had happened before the nearer ones.
    if (is_new_base) {
      for (const auto nearer : m_bases_here) m_bases.at(nearer).change += rest;
    }
    here.change += rest;
    here.squared_margin += squared_margin;
    base.squared_margin = here.squared_margin - squared_margin;
    mark(race, rest);
  }

  /// A revision has one step of time, however many races show a part of it.
  void mark(const finding& race, double change) {
    auto base = race.from;
    const bool has_step =
        !m_steps.empty() && m_steps.back().revision == race.to && m_steps.back().delta;
    if (has_step) {
      base = m_steps.back().base;
      m_steps.pop_back();
    }
    m_change_here += change;
    if (has_step && std::abs(m_change_here) < race.result->threshold) return;
    m_steps.push_back({.revision = race.to,
                       .base = base,
                       .status = m_change_here > 0 ? status::slower : status::faster,
                       .delta = std::expm1(m_change_here),
                       .accepted = race.result->accepted});
  }

  const timeline& m_line;
  std::vector<level> m_levels;           // up to the current revision
  std::map<std::size_t, level> m_bases;  // where each base stands, by the races against it
  std::vector<std::size_t> m_bases_here;
  double m_change_here = 0;
  std::vector<step> m_steps;
};

std::vector<point> points_in(const std::vector<result_record>& results, const timeline& line) {
  std::vector<point> all;
  for (const auto& result : results) {
    const auto& revision = line.races.at(result.race).revision;
    for (const auto one : results::both_sides) {
      if (result.time[one] > 0) all.push_back({revision[one], result.time[one]});
    }
  }
  std::sort(all.begin(), all.end(), [](const point& a, const point& b) {
    return a.revision != b.revision ? a.revision < b.revision : a.time < b.time;
  });
  std::vector<point> medians;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && all[end].revision == all[first].revision) ++end;
    const double middle = (all[(first + end - 1) / 2].time + all[(first + end) / 2].time) / 2;
    medians.push_back({all[first].revision, middle});
  }
  return medians;
}

trend trend_of(state_record state, const std::vector<result_record>& results,
               const timeline& line) {
  step_finder finder(line);
  for (const auto& race : findings_in(results, line)) finder.take(race);
  return {.state = std::move(state),
          .points = points_in(results, line),
          .steps = std::move(finder).steps()};
}
}  // namespace

trends trends_in(history_file& history, const std::vector<race_record>& races,
                 const std::vector<state_record>& states) {
  const auto line = timeline_of(races);
  trends found{.revisions = line.revisions};
  std::map<row_id, std::vector<trend>*> series_of_race;
  for (const auto& race : races) series_of_race[race.id] = &found.series[race.platform];
  for (const auto& state : states) {
    std::map<std::vector<trend>*, std::vector<result_record>> by_series;
    for (const auto& result : history.results_of(state.id)) {
      const auto series = series_of_race.find(result.race);
      if (series == series_of_race.end()) {
        throw bad_input(formatted(
            "the history is damaged: it has results of race {}, but not the race", result.race));
      }
      by_series[series->second].push_back(result);
    }
    for (const auto& [series, results] : by_series) {
      auto made = trend_of(state, results, line);
      if (!made.points.empty() || !made.steps.empty()) series->push_back(std::move(made));
    }
  }
  std::erase_if(found.series, [](const auto& series) { return series.second.empty(); });
  return found;
}
}  // namespace photofinish::store
