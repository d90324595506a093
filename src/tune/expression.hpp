#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
struct interval {
  std::int64_t low = 0;
  std::int64_t high = 0;  // included
};

/// An integer expression with C's operators and precedence, in 64 bits.
class expression {
 public:
  static constexpr std::size_t max_length = 2000;
  static constexpr int max_nesting = 32;

  /// `names` gives each variable's position among the values that `evaluate` takes.
  /// @throws bad_input
  expression(std::string_view text, const std::map<std::string, std::size_t>& names);

  /// Nothing if it overflows or divides by zero.
  std::optional<std::int64_t> evaluate(std::span<const std::int64_t> values) const;

  /// False only if no values within these intervals make it true. Exact if each holds one value.
  bool may_hold(std::span<const interval> values) const;

  bool uses(std::size_t position) const;

  enum class operation {
    number,
    variable,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    shift_left,
    shift_right,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    unequal,
    bit_and,
    bit_xor,
    bit_or,
    choose,
  };

 private:
  struct node {
    operation kind = operation::number;
    std::int64_t value = 0;  // a number, or a variable's position
    std::size_t first = 0;
    std::size_t second = 0;
    std::size_t third = 0;
  };
  class parser;

  /// Nothing if it is sure to overflow or to divide by zero.
  std::optional<interval> bounds(const node& root, std::span<const interval> values) const;

  std::vector<node> m_nodes;  // operands come before their operator, so the last is the root
};

/// The value of "256", "4u", "8 * 1024" or "true"; nothing if `text` is no such constant.
std::optional<std::int64_t> constant_value(std::string_view text);
}  // namespace photofinish::tune
