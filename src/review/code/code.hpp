#pragma once

#include "review/code/lexer.hpp"

#include <optional>
#include <set>

namespace photofinish::review {
using position = std::size_t;
using name_set = std::set<std::string_view>;

struct stretch {
  position begin = 0;
  position end = 0;

  bool empty() const { return begin >= end; }
  bool holds(position at) const { return begin <= at && at < end; }
};

/// A name where it is declared or assigned: `T name(value)`, `T name{value}` or `name = value`.
struct binding {
  position name = 0;
  stretch value;
};

/// Tokens whose brackets are paired, those of templates and of `<<<...>>>` included. It needs no
/// declarations, and bears code that does not compile. Beyond either end, tokens are empty.
class code {
 public:
  /// @throws bad_input if brackets nest too deeply.
  explicit code(std::vector<token> tokens);

  const token& operator[](position at) const { return at < m_size ? m_tokens[at] : m_none; }
  stretch all() const { return {0, m_size}; }

  /// The other bracket of a pair; for any other token, itself.
  position partner(position at) const { return at < m_size ? m_partners[at] : at; }
  /// Past the token, and past all that it opens.
  position after(position at) const { return (partner(at) > at ? partner(at) : at) + 1; }
  stretch inside(position opening) const { return {opening + 1, partner(opening)}; }
  /// The innermost (, [ or { around the token.
  std::optional<position> parent(position at) const;

  /// Split at the commas that are in no bracket.
  std::vector<stretch> parts(stretch list) const;
  std::optional<position> find(stretch in, word_list words) const;
  std::optional<position> find_outside_brackets(stretch in, word_list words) const;
  bool mentions(stretch in, const name_set& names) const;

  /// The ( after a name and its template arguments.
  std::optional<position> call_at(position name) const;
  bool is_member(position name) const { return (*this)[name - 1].is_any({".", "->"}); }
  /// "cub::DeviceScan::" for the last name of `cub::DeviceScan::InclusiveSum`.
  std::string qualifier_of(position name) const;
  bool follows_type(position name) const;
  /// The last name of that type, without its template arguments.
  std::string_view type_before(position name) const;
  std::vector<binding> bindings(stretch in) const;
  /// The { of the lambda whose [ this is.
  std::optional<position> lambda_body(position opening) const;

  /// The `if`, `else`, `switch`, `?`, `for`, `while` and `do` within `body` that govern the token.
  std::vector<position> guards(position at, stretch body) const;
  bool is_conditional(position at, stretch body) const;

  /// Spaced as people write it, whatever the source's layout and comments.
  std::string text(stretch of) const;

 private:
  void pair_bracket(position at, std::vector<position>& open);
  void pair_angle(position at, std::vector<position>& open);

  std::vector<token> m_tokens;
  std::size_t m_size;
  std::vector<position> m_partners;
  std::vector<position> m_parents;  // its own position where there is none
  token m_none;
};

/// Whether the word can come before an expression, and so is no type.
bool is_statement_keyword(const token& word);
}  // namespace photofinish::review
