#include "review/benchmark/program.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr int longest_chain_of_values = 3;

bool can_take(const code& m, stretch parameters, std::size_t count) {
  if (m.find_outside_brackets(parameters, {"..."})) return true;
  const auto each = m.parts(parameters);
  std::size_t required = 0;
  for (const auto one : each) required += m.find_outside_brackets(one, {"="}) ? 0 : 1;
  return required <= count && count <= each.size();
}

/// Where the scope around the declaration opens, if `use` is in that scope too. Later is nearer.
position nearness(const code& m, position declared, position use) {
  const auto scope = m.parent(declared);
  return scope && m.inside(*scope).holds(use) ? *scope + 1 : 0;
}
}  // namespace

std::optional<routine> lambda_at(const code& source, position opening) {
  const auto body = source.lambda_body(opening);
  if (!body) return std::nullopt;
  const auto parameters = source.find_outside_brackets({opening, *body}, {"("});
  return routine{parameters ? source.inside(*parameters) : stretch{}, source.inside(*body)};
}

program::program(std::vector<token> expanded) : m_code(std::move(expanded)) {
  for (auto& one : declarations_in(m_code)) {
    if (!one.is_function() || one.body.empty()) continue;
    m_by_name.emplace(m_code[one.at].text, m_functions.size());
    m_functions.push_back(std::move(one));
  }
  for (const auto& one : m_code.bindings(m_code.all())) {
    m_bindings[m_code[one.name].text].push_back(one);
  }
  for (position at = 0; at < m_code.all().end; ++at) {
    if (m_code[at] == "state" && m_code[at + 1].is_any({"&", "*"}) && m_code[at + 2].is_name()) {
      m_states.insert(m_code[at + 2].text);
    }
  }
}

const declaration* program::function_around(position at) const {
  const auto next = std::ranges::upper_bound(m_functions, at, {}, &declaration::at);
  return next != m_functions.begin() && next[-1].whole.holds(at) ? &next[-1] : nullptr;
}

const std::vector<call>& program::calls_of(const declaration& function) const {
  const auto [entry, is_new] = m_calls.try_emplace(function.at);
  // From the parameters' end, so that a constructor's initialisers count.
  if (is_new) entry->second = calls_in(m_code, {function.parameters.end, function.body.end});
  return entry->second;
}

const std::vector<std::pair<const declaration*, position>>& program::callers_of(
    std::string_view name) const {
  if (m_callers.empty()) {
    for (const auto& function : m_functions) {
      for (const auto& made : calls_of(function)) {
        if (passes_state(made)) m_callers[made.name].emplace_back(&function, made.at);
      }
    }
  }
  return m_callers[name];
}

std::vector<routine> program::routines_named(position name,
                                             std::optional<std::size_t> arguments) const {
  const auto qualifier = m_code.qualifier_of(name);
  const bool is_member = m_code.is_member(name);
  if (const auto bound = binding_of(m_code[name].text, name); bound && !is_member) {
    if (const auto lambda = lambda_at(m_code, bound->value.begin)) return {*lambda};
  }
  std::vector<routine> found;
  position nearest = 0;
  for (auto [one, last] = m_by_name.equal_range(m_code[name].text); one != last; ++one) {
    const auto& function = m_functions[one->second];
    const bool is_constructor = function.scope.ends_with(function.name + "::");
    if ((!is_constructor && !function.scope.ends_with(qualifier)) ||
        (is_member && function.scope.empty()) ||
        (arguments && !can_take(m_code, function.parameters, *arguments))) {
      continue;
    }
    const auto near = nearness(m_code, function.at, name);
    if (near > nearest) found.clear();
    nearest = std::max(nearest, near);
    if (near == nearest) found.push_back({function.parameters, function.body});
  }
  return found;
}

std::vector<routine> program::routines_for(const call& made) const {
  if (made.grid) return {};
  return routines_named(made.at, m_code.parts(made.arguments).size());
}

std::optional<binding> program::binding_of(std::string_view name, position at) const {
  const auto all = m_bindings.find(name);
  if (all == m_bindings.end()) return std::nullopt;
  const auto* own = function_around(at);
  for (auto one = std::ranges::lower_bound(all->second, at, {}, &binding::name);
       one != all->second.begin();) {
    --one;
    if (one->value.holds(at) || m_code.is_member(one->name)) continue;
    const auto* around = function_around(one->name);
    if (around == nullptr || around == own) return *one;
  }
  return std::nullopt;
}

std::string_view program::type_of(std::string_view name, position at) const {
  const auto bound = binding_of(name, at);
  return bound ? m_code.type_before(bound->name) : "";
}

bool program::leads_to(stretch expression, word_list words, int depth) const {
  for (auto at = expression.begin; at < expression.end; ++at) {
    if (m_code[at].is_any(words)) return true;
    if (depth == longest_chain_of_values || !m_code[at].is_name() || m_code.is_member(at)) continue;
    const auto bound = binding_of(m_code[at].text, at);
    if (bound && leads_to(bound->value, words, depth + 1)) return true;
  }
  return false;
}

std::optional<std::string> program::string_in(stretch expression, int depth) const {
  if (expression.end == expression.begin + 1 && m_code[expression.begin].is_name()) {
    const auto bound = binding_of(m_code[expression.begin].text, expression.begin);
    // A parameter's default is not its only value.
    const auto around = bound ? m_code.parent(bound->name) : std::nullopt;
    if (!bound || depth == longest_chain_of_values || (around && m_code[*around] == "(")) return {};
    return string_in(bound->value, depth + 1);
  }
  std::string text;
  for (auto at = expression.begin; at < expression.end; ++at) {
    if (!m_code[at].is_string()) return std::nullopt;
    text += m_code[at].text;
  }
  return expression.empty() ? std::nullopt : std::optional(text);
}

bool program::passes_state(const call& made) const {
  return std::ranges::any_of(m_code.parts(made.arguments), [&](stretch one) {
    return one.end <= one.begin + 2 && is_state(m_code[one.end - 1].text);
  });
}
}  // namespace photofinish::review
