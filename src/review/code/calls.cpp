#include "review/code/calls.hpp"

#include "review/code/declarations.hpp"

namespace photofinish::review {
namespace {
/// As in `CHECK(cub::DeviceScan::ExclusiveSum, "failed", ...)`, where the macro makes the call.
std::optional<stretch> arguments_through_macro(const code& m, position name, position next) {
  const auto opening = m.parent(name);
  if (m[next] != "," || !opening || m[*opening] != "(" || !looks_like_macro(m[*opening - 1]) ||
      m.find_outside_brackets({*opening + 1, name}, {",", ".", "->"})) {
    return std::nullopt;
  }
  return stretch{next + 1, m.partner(*opening)};
}

bool read_construction(const code& m, position next, stretch in, call& into) {
  if (m[next] == "const") ++next;
  if (!m[next].is_name() || is_statement_keyword(m[next]) ||
      into.is_any({"auto", "const", "constexpr", "static", "using", "struct"})) {
    return false;
  }
  if (m[next + 1].is_any({"(", "{"})) {
    into.arguments = m.inside(next + 1);
  } else if (m[next + 1] == "=") {
    into.arguments = {next + 2, m.find_outside_brackets({next, in.end}, {";"}).value_or(in.end)};
  } else if (m[next + 1] != ";") {
    return false;
  }
  into.variable = m[next].text;
  return true;
}

std::optional<call> call_named_at(const code& m, position at, stretch in) {
  const bool is_template = m[at + 1] == "<" && m.partner(at + 1) > at + 1;
  const auto next = is_template ? m.after(at + 1) : at + 1;
  call made{.at = at, .name = m[at].text};
  if (m[next] == "<<<" && m.partner(next) > next) {
    made.grid = m.inside(next);
    made.arguments = m.inside(m.partner(next) + 3);
  } else if (m[next] == "(" || (m[next] == "{" && (is_template || m[at - 1] == "::"))) {
    if (m.follows_type(at)) return std::nullopt;
    made.arguments = m.inside(next);
  } else if (const auto passed = arguments_through_macro(m, at, next)) {
    made.arguments = *passed;
  } else if (!read_construction(m, next, in, made)) {
    return std::nullopt;
  }
  const auto first = m[at - 1] == "template" ? at - 1 : at;
  made.is_member = m.is_member(first);
  if (made.is_member && m[first - 2].is_name()) made.object = m[first - 2].text;
  made.qualifier = m.qualifier_of(at);
  return made;
}

void add_new_array(const code& m, stretch rest, std::vector<call>& found) {
  const auto end = m.find_outside_brackets(rest, {"[", ";", ",", ")"}).value_or(rest.end);
  if (m[end] == "[") found.push_back({.at = rest.begin, .name = "new", .arguments = m.inside(end)});
}
}  // namespace

std::vector<call> calls_in(const code& source, stretch in) {
  std::vector<call> found;
  for (auto at = in.begin; at < in.end; ++at) {
    if (source[at].is_name()) {
      if (source[at] == "new") add_new_array(source, {at, in.end}, found);
      if (is_statement_keyword(source[at]) || source[at] == "constexpr") continue;
      if (auto made = call_named_at(source, at, in)) found.push_back(std::move(*made));
    } else if (source[at] == "<<<" && source[at - 1].is_any({")", "]"})) {
      found.push_back({.at = at,
                       .name = "A kernel",
                       .arguments = source.inside(source.partner(at) + 3),
                       .grid = source.inside(at)});
    } else if (const auto body = source.lambda_body(at)) {
      if (has_device_marker(source, {at, *body})) at = source.partner(*body);
    }
  }
  return found;
}
}  // namespace photofinish::review
