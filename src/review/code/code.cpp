#include "review/code/code.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <numeric>

namespace photofinish::review {
namespace {
constexpr std::size_t deepest_brackets = 256;
}  // namespace

bool is_statement_keyword(const token& word) {
  return word.is_any({"return", "else", "do", "new", "delete", "throw", "case", "not", "and", "or",
                      "if", "for", "while", "switch", "catch", "try", "sizeof"});
}

code::code(std::vector<token> tokens)
    : m_tokens(std::move(tokens)), m_size(m_tokens.size()), m_partners(m_size), m_parents(m_size) {
  std::iota(m_partners.begin(), m_partners.end(), 0);
  std::vector<position> open;
  for (position at = 0; at < m_size; ++at) {
    if (m_tokens[at].kind == token_kind::sign) {
      pair_angle(at, open);
      pair_bracket(at, open);
    }
    auto around = open.rbegin();
    while (around != open.rend() && (*around == at || m_tokens[*around].text[0] == '<')) ++around;
    m_parents[at] = around == open.rend() ? at : *around;
    if (open.size() > deepest_brackets) {
      throw bad_input(formatted("its brackets nest over {} deep", deepest_brackets));
    }
  }
}

void code::pair_angle(position at, std::vector<position>& open) {
  const auto& self = *this;
  if (self[at] == "<<<" ||
      (self[at] == "<" && self[at - 1].is_name() && self[at - 1] != "operator")) {
    open.push_back(at);
  }
  if (self[at] != ">" || open.empty()) return;
  if (self[at + 1] == ">" && self[at + 2] == ">" && self[at + 3] == "(") {
    auto depth = open.size();
    while (depth > 1 && self[open[depth - 1]] == "<") --depth;
    if (self[open[depth - 1]] == "<<<") open.resize(depth);
  }
  if (self[open.back()] == "<" || (self[open.back()] == "<<<" && self[at + 1] == ">")) {
    m_partners[at] = open.back();
    m_partners[open.back()] = at;
    open.pop_back();
  }
}

void code::pair_bracket(position at, std::vector<position>& open) {
  const char sign = m_tokens[at].text[0];
  if (sign == '(' || sign == '[' || sign == '{') open.push_back(at);
  if (sign != ')' && sign != ']' && sign != '}' && sign != ';') return;
  const auto innermost = [&] { return open.empty() ? '\0' : m_tokens[open.back()].text[0]; };
  // A < that is still open was a comparison, and a brace ends whatever was left open within it.
  while (innermost() == '<' || (sign == '}' && !open.empty() && innermost() != '{'))
    open.pop_back();
  const auto kind = std::string_view(")]}").find(sign);
  if (sign == ';' || innermost() != "([{"[kind]) return;
  m_partners[at] = open.back();
  m_partners[open.back()] = at;
  open.pop_back();
}

std::optional<position> code::parent(position at) const {
  if (at >= m_size || m_parents[at] == at) return std::nullopt;
  return m_parents[at];
}

std::vector<stretch> code::parts(stretch list) const {
  std::vector<stretch> found;
  while (!list.empty()) {
    const auto end = find_outside_brackets(list, {","}).value_or(list.end);
    found.push_back({list.begin, end});
    list.begin = end + 1;
  }
  return found;
}

std::optional<position> code::find(stretch in, word_list words) const {
  for (auto at = in.begin; at < in.end; ++at) {
    if ((*this)[at].is_any(words)) return at;
  }
  return std::nullopt;
}

std::optional<position> code::find_outside_brackets(stretch in, word_list words) const {
  for (auto at = in.begin; at < in.end; at = after(at)) {
    if ((*this)[at].is_any(words)) return at;
  }
  return std::nullopt;
}

bool code::mentions(stretch in, const name_set& names) const {
  for (auto at = in.begin; at < in.end; ++at) {
    if ((*this)[at].is_name() && names.contains((*this)[at].text)) return true;
  }
  return false;
}

std::optional<position> code::call_at(position name) const {
  if (!(*this)[name].is_name()) return std::nullopt;
  const auto next = (*this)[name + 1] == "<" ? after(name + 1) : name + 1;
  if ((*this)[next] != "(" || is_statement_keyword((*this)[name])) return std::nullopt;
  return next;
}

std::string code::qualifier_of(position name) const {
  std::string qualifier;
  while ((*this)[name - 1] == "::") {
    name = (*this)[name - 2] == ">" ? partner(name - 2) - 1 : name - 2;
    if (!(*this)[name].is_name() || is_statement_keyword((*this)[name])) break;
    qualifier.insert(0, (*this)[name].str() + "::");
  }
  return qualifier;
}

bool code::follows_type(position name) const {
  const auto& before = (*this)[name - 1];
  if (before.is_name()) return !is_statement_keyword(before) && before != "template";
  return before == ">" && partner(name - 1) != name - 1;
}

std::string_view code::type_before(position name) const {
  const auto last = (*this)[name - 1] == "const" ? name - 2 : name - 1;
  return (*this)[(*this)[last] == ">" ? partner(last) - 1 : last].text;
}

std::vector<binding> code::bindings(stretch in) const {
  const auto& self = *this;
  std::vector<binding> found;
  for (auto at = in.begin; at < in.end; ++at) {
    if (!self[at].is_name()) continue;
    const auto next = self[at + 1] == "[" && self[at + 2] == "]" ? at + 3 : at + 1;
    if (self[next] == "=") {
      const auto end = find_outside_brackets({next, in.end}, {";", ",", ")", "]", "}"});
      found.push_back({at, {next + 1, end.value_or(in.end)}});
    } else if (follows_type(at) && self[next].is_any({"(", "{"})) {
      found.push_back({at, inside(next)});
    } else if (follows_type(at) && self[next] == ";") {
      found.push_back({at, {}});
    }
  }
  return found;
}

std::optional<position> code::lambda_body(position opening) const {
  if ((*this)[opening] != "[") return std::nullopt;
  const auto& before = (*this)[opening - 1];
  if (before.is_any({")", "]", "["}) || (*this)[opening + 1] == "[" ||
      (before.is_name() && before != "return")) {
    return std::nullopt;
  }
  const auto end = find_outside_brackets({after(opening), m_size}, {"{", ";", ")", "]", "}", "="});
  return end && (*this)[*end] == "{" ? end : std::nullopt;
}

std::vector<position> code::guards(position at, stretch body) const {
  const auto& self = *this;
  std::vector<position> found;
  for (; body.holds(at); at = parent(at).value_or(body.end)) {
    const auto first = parent(at).value_or(0) + 1;
    for (auto back = at; back > first && !self[back - 1].is_any({";", "}"});) {
      back = std::min(back - 1, partner(back - 1));
      // A condition itself always runs.
      const bool is_in_condition =
          self[at] == "(" && (back + 1 == at || (self[back + 1] == "constexpr" && back + 2 == at));
      if (self[back].is_any({"else", "do", "?"}) ||
          (self[back].is_any({"if", "switch", "for", "while"}) && !is_in_condition)) {
        found.push_back(back);
      }
    }
  }
  return found;
}

bool code::is_conditional(position at, stretch body) const {
  for (const auto guard : guards(at, body)) {
    // A branch that only skips the state leaves the other as good as certain.
    const bool follows_skip = (*this)[guard] == "else" && (*this)[guard - 1] == "}" &&
                              find(inside(partner(guard - 1)), {"skip"});
    if ((*this)[guard].is_any({"if", "else", "switch", "?"}) && !follows_skip) return true;
  }
  return false;
}

std::string code::text(stretch of) const {
  const auto& self = *this;
  std::string joined;
  for (auto at = of.begin; at < of.end; ++at) {
    const auto& before = self[at - 1];
    const bool is_paired = partner(at) != at;
    const bool clings = self[at].is_any({",", ";", ".", "::", "->", ")", "]"}) ||
                        before.is_any({".", "::", "->", "!"}) || partner(at - 1) > at - 1 ||
                        (is_paired && (partner(at) < at || before.is_name()));
    if (at > of.begin && !clings) joined += ' ';
    joined += self[at].is_string() ? '"' + self[at].str() + '"' : self[at].str();
  }
  return joined;
}
}  // namespace photofinish::review
