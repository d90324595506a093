#include "report/phrases.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>

namespace photofinish::report {
using compare::status;

std::string tally_phrase(const compare::comparison& result) {
  std::vector<std::string> parts;
  for (const auto kind :
       {status::wrong_output, status::failed, status::slower, status::faster, status::same,
        status::unresolved, status::only_base, status::only_target, status::skipped}) {
    if (const auto count = result.count(kind); count > 0) {
      parts.push_back(formatted("{} {}", count, status_phrase(kind)));
    }
  }
  return parts.empty() ? "no state was raced" : join(parts, ", ");
}

std::string side_phrase(const compare::side_description& side) {
  if (side.sha.empty()) return side.label;
  const auto commit = side.sha.substr(0, 10) + (side.uncommitted_hash.empty() ? "" : " + edits");
  return side.sha.starts_with(side.label) ? commit : formatted("{} ({})", side.label, commit);
}

std::string status_phrase(status kind) {
  std::string words = name(kind);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string metric_phrase(results::timer_kind timer) {
  return std::array{"GPU time", "CPU time", "wall time"}[static_cast<std::size_t>(timer)];
}

std::string machine_phrase(const results::machine& hardware) {
  return hardware.gpu ? hardware.gpu->name : hardware.cpu_name;
}

std::string time_phrase(std::optional<double> seconds) {
  return seconds ? format_time(*seconds) : "";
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

std::string state_phrase(const std::string& suite, const results::state_id& id, bool one_suite) {
  return one_suite || suite == id.benchmark ? describe(id) : suite + " / " + describe(id);
}

std::string emphasised(const std::string& text, tone mood, const terminal& screen) {
  if (!screen.has_colour) return text;
  constexpr std::array codes{"1;31", "1;32", "1;35", "1"};
  return formatted("\033[{}m{}\033[0m", codes[static_cast<std::size_t>(mood)], text);
}
}  // namespace photofinish::report
