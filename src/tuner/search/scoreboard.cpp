#include "tuner/search/scoreboard.hpp"

#include "stats/estimators.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::tuner {
namespace {
std::vector<double> times_at(const std::vector<look>& looks, const std::string& key, outcome kind) {
  std::vector<double> times;
  for (const auto& seen : looks) {
    const auto cell = seen.find(key);
    if (cell != seen.end() && cell->second.outcome == kind) times.push_back(cell->second.seconds);
  }
  return times;
}
}  // namespace

outcome variant_record::outcome_in(const group* only) const {
  if (failure) return failure->outcome;
  if (only == nullptr) {
    if (standings.empty()) return outcome::skipped;
    return std::ranges::any_of(standings, [](auto& one) { return one.second.is_whole; })
               ? outcome::measured
               : outcome::dropped;
  }
  const auto found = standings.find(only->name);
  if (found == standings.end()) return outcome::skipped;
  return found->second.is_whole ? outcome::measured : outcome::dropped;
}

std::optional<double> scoreboard::seconds_of(const variant& values, const std::string& key) const {
  const auto times = times_at(m_records.at(values).looks, key, outcome::measured);
  return times.empty() ? std::nullopt : std::optional(stats::median(times));
}

std::optional<standing> scoreboard::standing_of(const variant& values, const group& one) const {
  const auto& record = m_records.at(values);
  standing found{.values = values, .worst = never};
  double sum_of_logs = 0;
  for (const auto& cell : one.cells) {
    if (!times_at(record.looks, cell.key, outcome::skipped).empty()) return std::nullopt;
    auto seconds = seconds_of(values, cell.key);
    if (!seconds) {
      const auto guesses = times_at(record.looks, cell.key, outcome::dropped);
      if (guesses.empty() || guesses.back() <= 0) return std::nullopt;
      seconds = guesses.back();
      found.is_whole = false;
    }
    const double speedup = m_base->cells.at(cell.key).seconds / *seconds;
    sum_of_logs += std::log(speedup);
    found.worst = std::min(found.worst, speedup);
  }
  found.mean = std::exp(sum_of_logs / static_cast<double>(one.cells.size()));
  found.merit = found.mean * std::min(1.0, found.worst * (1 + m_tolerance));
  return found;
}

void scoreboard::add(const variant& values, const look& seen, bool is_final) {
  auto& record = m_records[values];
  record.looks.push_back(seen);
  for (const auto& [key, cell] : seen) {
    if (is_fatal(cell.outcome) && !record.failure) record.failure = cell;
  }
  record.has_every_cell = std::ranges::all_of(m_base->cells, [&](const auto& cell) {
    return std::ranges::any_of(record.looks, [&](auto& one) { return one.contains(cell.first); });
  });
  auto before = std::exchange(record.standings, {});
  if (record.failure) return;
  for (const auto& one : m_grid->groups) {
    auto found = standing_of(values, one);
    if (!found) continue;
    const bool counts = is_final && seen.contains(one.cells.front().key);
    found->final_looks = before[one.name].final_looks + (counts ? 1 : 0);
    record.standings[one.name] = *found;
  }
}

tune::scores scoreboard::scores_of(const variant& values) const {
  tune::scores scores;
  for (const auto& [name, found] : m_records.at(values).standings) scores[name] = found.merit;
  return scores;
}

std::vector<standing> scoreboard::ranking(const group& one) const {
  std::vector<standing> ranked;
  for (const auto& [values, record] : m_records) {
    const auto found = record.standings.find(one.name);
    if (found != record.standings.end() && found->second.is_whole) ranked.push_back(found->second);
  }
  std::ranges::stable_sort(ranked, std::greater{}, &standing::merit);
  return ranked;
}
}  // namespace photofinish::tuner
