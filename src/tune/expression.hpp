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

  /// The positions of the variables that it uses, ascending.
  std::vector<std::size_t> variables() const;

 private:
  enum class operation : std::uint8_t;
  struct node {
    operation kind;
    std::int64_t value = 0;  // a number, or a variable's position
    std::size_t first = 0, second = 0, third = 0;
  };
  class parser;

  std::optional<std::int64_t> evaluate(std::size_t at, std::span<const std::int64_t> values) const;

  std::vector<node> m_nodes;  // operands come before their operator, so the last is the root
};
}  // namespace photofinish::tune
