#include "review/benchmark/launchers.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr std::size_t deepest_helper = 4;
constexpr std::size_t most_steps = 5000;

class step_walker {
 public:
  step_walker(const program& source, launcher& into)
      : m_source(source), m(source.tokens()), m_into(into), m_is_timing(!into.has_tag("timer")) {}

  void walk(frame entered) {
    add_stream_holders(m_source, entered.body, entered.streams);
    const auto in = std::make_shared<const frame>(std::move(entered));
    m_open.push_back(in->body.begin);
    const auto calls = calls_in(m, in->body);
    for (const auto& made : calls) {
      step next{made, in, m_is_timing, false, m_open.size() == 1};
      if (next.starts_timer() || next.stops_timer()) m_is_timing = next.starts_timer();
      const auto callee = helper_for(made, in->body);
      next.is_followed = callee.has_value();
      m_into.steps.push_back(std::move(next));
      if (callee) walk(frame_for(*callee, made, *in));
    }
    m_open.pop_back();
  }

 private:
  std::optional<routine> helper_for(const call& made, stretch caller) const {
    if (m_open.size() > deepest_helper || m_into.steps.size() > most_steps) return std::nullopt;
    const auto callees = m_source.routines_for(made);
    // A lambda that the caller defines is walked where it stands.
    if (callees.size() != 1 || caller.holds(callees[0].body.begin) ||
        std::ranges::count(m_open, callees[0].body.begin) > 0) {
      return std::nullopt;
    }
    return callees[0];
  }

  frame frame_for(const routine& callee, const call& made, const frame& caller) const {
    frame entered{.body = callee.body};
    const bool can_capture = m_into.owner->body.holds(callee.body.begin);
    if (can_capture) entered = {callee.body, caller.streams, caller.timers};
    // An object that was made from the stream has it in its members, whose names we do not know.
    const bool is_on_holder = caller.streams.contains(made.object);
    for (auto at = callee.body.begin; is_on_holder && at < callee.body.end; ++at) {
      if (m[at].is_name() && contains_any(m[at].text, {"stream"}))
        entered.streams.insert(m[at].text);
    }
    const auto arguments = m.parts(made.arguments);
    const auto parameters = m.parts(callee.parameters);
    for (std::size_t index = 0; index < std::min(arguments.size(), parameters.size()); ++index) {
      const auto name = parameter_name(m, parameters[index]);
      if (!name) continue;
      if (holds_timed_stream(m_source, arguments[index], caller.streams)) {
        entered.streams.insert(m[*name].text);
      }
      if (m.mentions(arguments[index], caller.timers)) entered.timers.insert(m[*name].text);
    }
    return entered;
  }

  const program& m_source;
  const code& m;
  launcher& m_into;
  bool m_is_timing;
  std::vector<position> m_open;
};

void read_tags(const program& source, stretch tags, launcher& into) {
  for (const char* tag : {"none", "timer", "sync", "no_batch", "gpu", "no_gpu"}) {
    if (source.leads_to(tags, {tag})) into.tags.insert(tag);
  }
  const auto& m = source.tokens();
  for (auto at = tags.begin; at < tags.end; ++at) {
    // A tag that comes as a parameter could be any.
    if (m[at].is_name() && m[at + 1] != "::" && !into.has_tag(m[at].text) &&
        !source.leads_to({at, at + 1}, {"exec_tag"})) {
      into.are_tags_known = false;
    }
  }
}

std::optional<routine> routine_in(const program& source, stretch argument) {
  if (const auto lambda = lambda_at(source.tokens(), argument.begin)) return lambda;
  const auto named = source.routines_named(argument.end - 1);
  if (named.size() == 1) return named[0];
  // An object of a class with a call operator, named or made on the spot.
  const auto name = source.tokens()[argument.begin].text;
  const auto type =
      argument.end == argument.begin + 1 ? source.type_of(name, argument.begin) : name;
  for (const auto& function : source.functions()) {
    if (function.name.starts_with("operator") && function.name.ends_with("()") &&
        ("::" + function.scope).ends_with("::" + std::string(type) + "::")) {
      return routine{function.parameters, function.body};
    }
  }
  return std::nullopt;
}

std::optional<launcher> launcher_of(const program& source, const declaration& owner,
                                    const call& exec) {
  const auto& m = source.tokens();
  const auto arguments = m.parts(exec.arguments);
  const auto given = arguments.empty() ? std::nullopt : routine_in(source, arguments.back());
  if (!given) return std::nullopt;
  launcher found{.at = exec.at, .owner = &owner, .body = given->body};
  if (arguments.size() > 1) read_tags(source, arguments[0], found);
  found.stream = timed_stream_at(source, owner, exec.at);

  frame first{.body = given->body, .streams = found.stream.holders};
  if (!owner.body.holds(given->body.begin) &&
      found.stream.from == timed_stream::origin::benchmark) {
    found.stream.from = timed_stream::origin::unknown;  // out there, it goes by another name
  }
  const auto parameters = m.parts(given->parameters);
  if (parameters.size() == 2) found.tags.insert("timer");
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const auto name = parameter_name(m, parameters[index]);
    if (name) (index == 0 ? first.streams : first.timers).insert(m[*name].text);
  }
  step_walker(source, found).walk(std::move(first));
  return found;
}
}  // namespace

std::vector<launcher> launchers_in(const program& source) {
  std::vector<launcher> found;
  for (const auto& function : source.functions()) {
    if (!source.tokens().find(function.body, {"exec"})) continue;
    for (const auto& made : source.calls_of(function)) {
      if (made.name != "exec" || !source.is_state(made.object)) continue;
      if (auto one = launcher_of(source, function, made)) found.push_back(std::move(*one));
    }
  }
  return found;
}
}  // namespace photofinish::review
