#include "review/benchmark/rules.hpp"

#include <algorithm>
#include <span>

namespace photofinish::review {
namespace {
struct timer_use {
  const step* made;
  std::vector<position> guards;  // sorted

  bool runs_whenever(const timer_use& other) const {
    return made->in != other.made->in || std::ranges::includes(other.guards, guards);
  }
};
using timer_uses = std::span<const timer_use>;

/// Whether one of the opposite calls is sure to run with it. Two may cover both ways of a branch.
bool is_paired(const timer_use& use, timer_uses others) {
  int count = 0;
  for (const auto& other : others) {
    if (other.made->name == use.made->name) continue;
    if (other.runs_whenever(use) || ++count == 2) return true;
  }
  return false;
}

/// A `return` of the function itself, and not of a lambda within it.
std::optional<position> return_within(const code& m, stretch between) {
  for (auto at = between.begin; at < between.end; ++at) {
    if (m[at] == "return") return at;
    if (const auto body = m.lambda_body(at)) at = m.partner(*body);
  }
  return std::nullopt;
}

using timer_fault = std::optional<std::pair<position, const char*>>;

timer_fault fault_at(const code& m, timer_uses uses, std::size_t index) {
  const auto& use = uses[index];
  const auto at = use.made->at;
  const bool starts = use.made->starts_timer();
  if (!is_paired(use, starts ? uses.subspan(index + 1) : uses.first(index))) {
    return {{at, starts ? "The timer is started here, and not stopped on every path after it."
                        : "The timer is stopped here, and not started on every path before it."}};
  }
  for (const auto guard : use.guards) {
    if (m[guard].is_any({"for", "while"}))
      return {{at, "The timer is started or stopped in a loop."}};
  }
  for (const auto& earlier : uses.first(index)) {
    if (earlier.made->name == use.made->name && earlier.made->in == use.made->in &&
        earlier.runs_whenever(use)) {
      return {{at, starts ? "The timer is started twice." : "The timer is stopped twice."}};
    }
  }
  if (!starts || uses[index + 1].made->in != use.made->in || uses[index + 1].made->starts_timer()) {
    return std::nullopt;
  }
  if (uses[index + 1].made->at == use.made->arguments.end + 4) {
    return {{at, "The timer is stopped as soon as it is started, so it times no work."}};
  }
  const auto exit = return_within(m, {at, uses[index + 1].made->at});
  return exit ? timer_fault({*exit, "This returns while the timer runs."}) : std::nullopt;
}
}  // namespace

void check_timer(const program& source, const launcher& timed, findings& found) {
  if (!timed.has_tag("timer")) return;
  const auto& m = source.tokens();
  std::vector<timer_use> uses;
  for (const auto& made : timed.steps) {
    if (made.starts_timer() || made.stops_timer()) {
      uses.push_back({&made, m.guards(made.at, made.in->body)});
      std::ranges::sort(uses.back().guards);
    }
    // Whatever is handed the timer may start and stop it, as a guard's destructor does.
    if (made.is_followed && made.variable.empty()) continue;
    for (const auto argument : m.parts(made.arguments)) {
      if (m[argument.begin] != "[" && m.mentions(argument, made.in->timers)) return;
    }
  }
  timer_fault fault;
  if (uses.empty())
    fault = {timed.at, "exec is given the timer tag, but the timer is never started."};
  for (std::size_t index = 0; index < uses.size() && !fault; ++index)
    fault = fault_at(m, uses, index);
  if (fault) found.push_back(checks::manual_timer.at(source.place_at(fault->first), fault->second));
}
}  // namespace photofinish::review
