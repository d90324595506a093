#include "formats/file_builder.hpp"

#include "formats/input.hpp"
#include "formats/limits.hpp"
#include "results/lookup.hpp"
#include "stats/estimators.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#include <utility>

namespace photofinish::formats {
namespace {
using results::state_status;

// More would help nobody, and each new one is compared with all.
constexpr std::size_t most_aliases = 16;

std::string identity_text(const results::state_id& id) {
  std::string text = std::to_string(id.device.value_or(-1)) + '\0' + id.benchmark;
  for (const auto& axis : matching_key(id).axes) {
    text.append(1, '\0').append(axis.name).append(1, '\0').append(axis.value);
  }
  return text;
}

void number_repeats(std::vector<results::state_run>& states) {
  std::unordered_map<std::string, std::size_t> uses;
  uses.reserve(states.size());
  for (auto& state : states) {
    auto& count = uses[identity_text(state.id)];
    if (++count == 1) continue;
    const auto name = state.id.benchmark;
    // The file may have a benchmark with the numbered name.
    for (;; ++count) {
      state.id.benchmark = formatted("{} #{}", name, count);
      if (uses.try_emplace(identity_text(state.id), 1).second) break;
    }
  }
}

void require_time(results::state_run& state, const results::result_file& file) {
  const auto* time = find_figure(file, state, metric_name(state.timer));
  if (time == nullptr) {
    state.ending.status = state_status::skipped;
    state.ending.reason = "no time was recorded";
  } else if (time->value < 0) {
    throw bad_input(
        formatted("{}: the time {} is negative", in_quotes(describe(state.id)), time->value));
  }
}
}  // namespace

reading reading_of(std::span<const double> values) {
  if (values.empty()) return {.value = NAN};
  stats::running_moments moments;
  for (const double value : values) moments.add(value);
  return {moments.mean(), moments.standard_deviation(), moments.count()};
}

std::uint64_t work_done(double rate, double seconds) {
  const double work = std::round(rate * seconds);
  return work > 0 && work < 0x1p64 ? static_cast<std::uint64_t>(work) : 0;
}

std::optional<int> device_index(std::optional<double> number) {
  if (number && *number >= 0 && *number <= std::numeric_limits<int>::max())
    return static_cast<int>(*number);
  return std::nullopt;
}

std::size_t file_builder::add_metric(results::metric metric) {
  const auto [entry, is_new] = m_metrics.try_emplace(metric.name, m_metrics.size());
  auto aliases = std::exchange(metric.aliases, {});
  if (is_new) {
    m_file.metrics.push_back(std::move(metric));
    m_last_user.push_back(0);
  }
  auto& known = m_file.metrics[entry->second].aliases;
  for (auto& alias : aliases) {
    if (known.size() < most_aliases && std::ranges::count(known, alias) == 0) {
      known.push_back(std::move(alias));
    }
  }
  return entry->second;
}

void file_builder::describe(const char* kind, std::string_view value) {
  if (!value.empty()) m_file.environment[kind] = value;
}

results::state_run& file_builder::add_state() {
  if (m_file.states.size() == limits::states) {
    throw bad_input(formatted("over the limit of {} states", limits::states));
  }
  return m_file.states.emplace_back();
}

void file_builder::add_figure(std::size_t metric, reading numbers) {
  if (!std::isfinite(numbers.value) || has_figure(metric)) return;
  const double deviation = numbers.deviation.value_or(NAN);
  if (!std::isfinite(deviation) || deviation < 0 || numbers.samples == 1) numbers.deviation.reset();
  if (numbers.deviation > 0) m_file.metrics[metric].is_exact = false;
  m_last_user[metric] = m_file.states.size();
  state().figures.push_back({metric, numbers.value, numbers.deviation, numbers.samples});
}

void file_builder::add_figure(results::metric metric, const reading& numbers) {
  if (std::isfinite(numbers.value)) add_figure(add_metric(std::move(metric)), numbers);
}

void file_builder::add_samples(std::vector<double> seconds) {
  if (!m_wants_samples || seconds.empty()) return;
  state().rounds.emplace_back().push_back(std::move(seconds));
}

results::result_file file_builder::finish(std::string format) {
  for (auto& each : m_file.states) {
    if (each.ending.status == state_status::measured) require_time(each, m_file);
    if (each.ending.status != state_status::measured) {
      each.figures.clear();
      each.rounds.clear();
    }
  }
  number_repeats(m_file.states);
  m_file.format = std::move(format);
  return std::move(m_file);
}
}  // namespace photofinish::formats
