#include "tune/replay.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <deque>

namespace photofinish::tune {
replay::replay(const record& measured) {
  for (const auto& trial : measured.trials) {
    const double score = m_scores[trial.values] = trial.score.value_or(0);
    m_least_near_best = std::max(m_least_near_best, score / (1 + tolerance));
    m_space.only.insert(trial.values);
  }
  if (m_least_near_best <= 0) throw bad_input("no variant in the record has a score");
  for (const auto& name : measured.knob_names) {
    std::set<std::int64_t> values;
    for (const auto& trial : measured.trials) values.insert(trial.values.at(m_space.knobs.size()));
    m_space.knobs.push_back({name, name, {values.begin(), values.end()}});
  }
}

std::size_t replay::near_best() const {
  return std::ranges::count_if(m_scores,
                               [&](const auto& each) { return each.second >= m_least_near_best; });
}

std::optional<std::size_t> replay::trials_needed(strategy kind, std::uint64_t seed,
                                                 std::size_t most, std::size_t outstanding) const {
  const auto seeker = make_search(kind, m_space, seed);
  std::deque<variant> proposed;
  for (std::size_t trials = 1; trials <= most; ++trials) {
    while (proposed.size() < outstanding) {
      auto next = seeker->ask();
      if (!next) break;
      proposed.push_back(std::move(*next));
    }
    if (proposed.empty()) break;
    const double score = m_scores.at(proposed.front());
    if (score >= m_least_near_best) return trials;
    seeker->tell(proposed.front(), score > 0 ? scores{{"all", score}} : scores{});
    proposed.pop_front();
  }
  return std::nullopt;
}
}  // namespace photofinish::tune
