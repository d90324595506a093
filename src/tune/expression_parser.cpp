#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tune/expression.hpp"
#include "tune/source_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace photofinish::tune {
namespace {
using enum expression::operation;

struct infix {
  std::string_view sign;
  int precedence;
  expression::operation kind;
};

// A sign comes before any that is its beginning. `&&` and `||` become choices.
constexpr auto infixes = std::to_array<infix>({{"||", 1, choose},
                                               {"&&", 2, choose},
                                               {"|", 3, bit_or},
                                               {"^", 4, bit_xor},
                                               {"&", 5, bit_and},
                                               {"==", 6, equal},
                                               {"!=", 6, unequal},
                                               {"<<", 8, shift_left},
                                               {">>", 8, shift_right},
                                               {"<=", 7, less_or_equal},
                                               {">=", 7, greater_or_equal},
                                               {"<", 7, less},
                                               {">", 7, greater},
                                               {"+", 9, add},
                                               {"-", 9, subtract},
                                               {"*", 10, multiply},
                                               {"/", 10, divide},
                                               {"%", 10, remainder}});

std::int64_t literal_value(std::string_view word) {
  auto digits = lower_case(word);
  std::erase(digits, '\'');
  digits.erase(digits.find_last_not_of("ul") + 1);
  const int base = digits.starts_with("0x")   ? 16
                   : digits.starts_with("0b") ? 2
                   : digits.starts_with('0')  ? 8
                                              : 10;
  std::int64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto read =
      std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
  if (read.ec != std::errc() || read.ptr != end) {
    throw bad_input(formats::in_quotes(word) + " is not an integer of 64 bits");
  }
  return value;
}
}  // namespace

/// Each function adds the nodes of what it reads, and returns the position of their root.
class expression::parser {
 public:
  parser(std::string_view text, const std::map<std::string, std::size_t>& names,
         std::vector<node>& nodes)
      : m_rest(trimmed(text)), m_names(names), m_nodes(nodes) {}

  void read_all() {
    conditional(0);
    if (!m_rest.empty()) fail("an operator");
  }

 private:
  [[noreturn]] void fail(const std::string& expected) const {
    throw bad_input("expected " + expected + " at " +
                    (m_rest.empty() ? "the end" : formats::in_quotes(m_rest)));
  }

  bool take(std::string_view sign) {
    if (!m_rest.starts_with(sign)) return false;
    m_rest = trimmed(m_rest.substr(sign.size()));
    return true;
  }

  std::size_t made(const node& part) {
    m_nodes.push_back(part);
    return m_nodes.size() - 1;
  }
  std::size_t constant(std::int64_t value) { return made({number, value}); }

  std::size_t conditional(int depth) {
    const auto condition = binary(1, depth);
    if (!take("?")) return condition;
    const auto yes = conditional(depth + 1);
    if (!take(":")) fail("':'");
    return made({choose, 0, condition, yes, conditional(depth + 1)});
  }

  std::size_t binary(int precedence, int depth) {
    auto left = operand(depth);
    while (true) {
      const auto* next = std::ranges::find_if(
          infixes, [&](const infix& known) { return m_rest.starts_with(known.sign); });
      if (next == infixes.end() || next->precedence < precedence) return left;
      take(next->sign);
      const auto right = binary(next->precedence + 1, depth);
      if (next->kind != choose) {
        left = made({next->kind, 0, left, right});
        continue;
      }
      const auto truth = made({unequal, 0, right, constant(0)});
      left = next->sign == "&&" ? made({choose, 0, left, truth, constant(0)})
                                : made({choose, 0, left, constant(1), truth});
    }
  }

  std::size_t operand(int depth) {
    if (depth > max_nesting) throw bad_input(formatted("nested over {} deep", max_nesting));
    if (take("+")) return operand(depth + 1);
    if (take("-")) return made({subtract, 0, constant(0), operand(depth + 1)});
    if (take("!")) return made({equal, 0, constant(0), operand(depth + 1)});
    if (take("~")) return made({bit_xor, 0, constant(-1), operand(depth + 1)});
    if (!take("(")) return word();
    const auto inner = conditional(depth + 1);
    if (!take(")")) fail("')'");
    return inner;
  }

  std::size_t word() {
    const auto in_word = [](char c) { return is_name_character(c) || c == '\''; };
    const std::string text(m_rest.begin(), std::ranges::find_if_not(m_rest, in_word));
    if (text.empty()) fail("a number or a knob");
    take(text);
    if (const auto known = m_names.find(text); known != m_names.end()) {
      return made({variable, static_cast<std::int64_t>(known->second)});
    }
    if (text == "true" || text == "false") return constant(text == "true" ? 1 : 0);
    if (!is_identifier(text)) return constant(literal_value(text));
    std::vector<std::string> names;
    names.reserve(m_names.size());
    for (const auto& known : m_names) names.push_back(known.first);
    throw bad_input(not_among("knob", text, names));
  }

  std::string_view m_rest;
  const std::map<std::string, std::size_t>& m_names;
  std::vector<node>& m_nodes;
};

expression::expression(std::string_view text, const std::map<std::string, std::size_t>& names) {
  if (text.size() > max_length) throw bad_input(formatted("over {} characters long", max_length));
  parser(text, names, m_nodes).read_all();
}

std::optional<std::int64_t> constant_value(std::string_view text) {
  try {
    return expression(text, {}).evaluate({});
  } catch (const bad_input&) {
    return std::nullopt;
  }
}
}  // namespace photofinish::tune
