#include "report/phrases.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace photofinish::report {
using compare::status;

namespace {
bool only_follows_the_time(const compare::measure& metric, std::optional<double> delta,
                           const compare::state_comparison& state) {
  if (!delta || !state.delta || !state.is_timed() || !state.is_change()) return false;
  const auto is_one = [](double ratio) { return std::abs(ratio - 1) < 0.005; };
  if (metric.unit == "s") return is_one((1 + *delta) / (1 + *state.delta));
  return metric.unit.ends_with("/s") && is_one((1 + *delta) * (1 + *state.delta));
}

/// "; 2 accepted by the label 'accept-slowdown'"
std::string acceptance_phrase(const compare::comparison& result) {
  const auto phrase = [&](compare::accepted_by means, const std::string& how) -> std::string {
    const auto count = std::ranges::count(result.states, std::optional(means),
                                          &compare::state_comparison::accepted);
    return count == 0 ? "" : formatted("; {} accepted by {}", count, shortened(how, 100));
  };
  const auto& [label, patterns] = result.acceptance;
  return phrase(compare::accepted_by::label, formatted("the label '{}'", label)) +
         phrase(compare::accepted_by::flag, "--accept " + shell_line(patterns));
}
}  // namespace

bool moved_otherwise(const compare::state_comparison& state) {
  return !state.is_change() && !state.others.empty();
}

std::string tally_phrase(const compare::comparison& result) {
  const auto shared = static_cast<std::size_t>(
      std::ranges::count_if(result.states, &compare::state_comparison::fails_on_both));
  std::vector<std::string> parts;
  for (const auto kind :
       {status::wrong_output, status::failed, status::slower, status::faster, status::same,
        status::unresolved, status::only_base, status::only_target, status::skipped}) {
    if (const auto count = result.count(kind) - (kind == status::failed ? shared : 0); count > 0) {
      parts.push_back(formatted("{} {}", count, status_phrase(kind)));
    }
  }
  if (shared > 0) parts.push_back(formatted("{} failed on both sides", shared));
  if (parts.empty()) parts.emplace_back("no states");
  if (result.shard) parts.back() += " in shard " + describe(result.shard->part);
  const auto quietly = std::ranges::count_if(result.states, moved_otherwise);
  return join(parts, ", ") + acceptance_phrase(result) +
         (quietly > 0 ? formatted("; another metric moved in {}", quietly) : "");
}

std::string side_phrase(const compare::side_description& side) {
  if (side.sha.empty()) return side.label;
  const auto commit = abbreviated(side.sha) + (side.uncommitted_hash.empty() ? "" : " + edits");
  return side.sha.starts_with(side.label) ? commit : formatted("{} ({})", side.label, commit);
}

std::string status_phrase(status kind) {
  std::string words = name(kind);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string metric_phrase(const compare::measure& metric) {
  static const std::map<std::string, std::string> known{
      {"gpu_time", "GPU time"},      {"cpu_time", "CPU time"},   {"wall_time", "wall time"},
      {"batch_time", "batch time"},  {"item_rate", "item rate"}, {"byte_rate", "bandwidth"},
      {"peak_memory", "peak memory"}};
  const auto found = known.find(metric.name);
  return found == known.end() ? metric.name : found->second;
}

std::string metrics_phrase(const std::vector<const compare::state_comparison*>& states,
                           bool with_direction) {
  std::vector<std::string> names;
  for (const auto* state : states) {
    auto phrase = metric_phrase(state->metric);
    if (names.size() < 8 && std::ranges::count(names, phrase) == 0)
      names.push_back(std::move(phrase));
  }
  if (names.empty()) return "none";
  return join(names, ", ") +
         (with_direction ? formatted("; {} is better", name(states.front()->metric.better)) : "");
}

std::string value_phrase(std::optional<double> value, const std::string& unit) {
  if (!value) return "";
  if (*value < 0) return "-" + value_phrase(-*value, unit);
  if (unit == "s") return format_time(*value);
  if (unit == "B") return format_bytes(*value);
  if (unit == "ratio") return formatted("{:.4g}%", *value * 100);
  return unit.empty() ? formatted("{:.6g}", *value) : format_magnitude(*value) + unit;
}

std::string machine_phrase(const results::machine& hardware) {
  return hardware.gpu ? hardware.gpu->name : hardware.cpu_name;
}

std::string change_phrase(const compare::state_comparison& state) {
  return state.delta ? format_change(*state.delta) : "";
}

std::string interval_phrase(const compare::state_comparison& state) {
  if (!state.tested) return "";
  return formatted("{} to {}", format_change(state.tested->low), format_change(state.tested->high));
}

std::string tail_phrase(const compare::state_comparison& state) {
  if (!state.tail) return "";
  return formatted("the slowest 3% of samples start at {} on base and {} on target",
                   format_time(state.tail->base), format_time(state.tail->target));
}

std::string others_phrase(const compare::state_comparison& state) {
  std::vector<std::string> parts;
  for (const auto& [metric, value, delta] : state.others) {
    if (only_follows_the_time(metric, delta, state)) continue;
    std::vector<std::string> remarks;
    if (delta) remarks.push_back(format_change(*delta));
    if (metric.better != results::direction::unknown) {
      const bool better =
          (value.target > value.base) == (metric.better == results::direction::higher);
      remarks.emplace_back(better ? "better" : "worse");
    }
    parts.push_back(formatted("{} {} to {}{}", metric_phrase(metric),
                              value_phrase(value.base, metric.unit),
                              value_phrase(value.target, metric.unit),
                              remarks.empty() ? "" : " (" + join(remarks, ", ") + ")"));
  }
  return parts.empty() ? "" : "also " + join(parts, "; ");
}

std::string hidden_phrase(const compare::comparison& result) {
  const auto hidden =
      std::ranges::count_if(result.states, [&](const auto& state) { return result.hides(state); });
  if (hidden == 0) return "";
  return formatted("{} that changed by less than {} left out", counted(hidden, "state"),
                   format_percent(result.hide_below));
}

results::state_id with_device_as_axis(results::state_id id) {
  if (id.device)
    id.axes.insert(id.axes.begin(), {.name = "Device", .value = std::to_string(*id.device)});
  return id;
}

state_namer::state_namer(const compare::comparison& result)
    : m_one_suite(result.suites.size() == 1) {
  std::optional<int> seen;
  for (const auto& state : result.states) {
    if (!state.id.device) continue;
    m_one_device = m_one_device && seen.value_or(*state.id.device) == state.id.device;
    seen = state.id.device;
  }
}

results::state_id state_namer::id_to_show(const compare::state_comparison& state) const {
  return m_one_device ? state.id : with_device_as_axis(state.id);
}

std::string state_namer::operator()(const compare::state_comparison& state) const {
  return state_phrase(state.suite, id_to_show(state), m_one_suite);
}

std::string state_phrase(const std::string& suite, const results::state_id& id, bool one_suite) {
  return one_suite || suite == id.benchmark ? describe(id) : suite + " / " + describe(id);
}

std::string paragraph(const std::string& label, const std::string& text, const terminal& screen) {
  std::string lines;
  const auto width = screen.columns - label.size();
  for (const auto& words : wrapped(printable(text), width)) {
    for (const auto& part : cut_into_lines(words, width)) {
      lines += (lines.empty() ? label : std::string(label.size(), ' ')) + part + "\n";
    }
  }
  return lines;
}

std::string emphasised(const std::string& text, tone mood, const terminal& screen) {
  if (!screen.has_colour) return text;
  constexpr std::array codes{"1;31", "1;32", "1;35", "1"};
  return formatted("\033[{}m{}\033[0m", codes[static_cast<std::size_t>(mood)], text);
}
}  // namespace photofinish::report
