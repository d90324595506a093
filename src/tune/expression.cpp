#include "tune/expression.hpp"

#include <algorithm>
#include <limits>

namespace photofinish::tune {
namespace {
using enum expression::operation;
constexpr auto int64_min = std::numeric_limits<std::int64_t>::min();
constexpr auto int64_max = std::numeric_limits<std::int64_t>::max();

std::optional<std::int64_t> exactly(expression::operation kind, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  const auto unless = [&](bool overflowed) {
    return overflowed ? std::nullopt : std::optional(result);
  };
  const bool can_divide = b != 0 && (a != int64_min || b != -1);
  const bool can_shift = b >= 0 && b < 64;
  switch (kind) {
    case add:
      return unless(__builtin_add_overflow(a, b, &result));
    case subtract:
      return unless(__builtin_sub_overflow(a, b, &result));
    case multiply:
      return unless(__builtin_mul_overflow(a, b, &result));
    case divide:
      return can_divide ? std::optional(a / b) : std::nullopt;
    case remainder:
      return can_divide ? std::optional(a % b) : std::nullopt;
    case shift_left:
      return unless(!can_shift || __builtin_mul_overflow(a, 1ULL << b, &result));
    case shift_right:
      return can_shift ? std::optional(a >> b) : std::nullopt;
    case less:
      return a < b;
    case less_or_equal:
      return a <= b;
    case greater:
      return a > b;
    case greater_or_equal:
      return a >= b;
    case equal:
      return a == b;
    case unequal:
      return a != b;
    case bit_and:
      return a & b;
    case bit_xor:
      return a ^ b;
    default:
      return a | b;
  }
}

/// Whether the result is most extreme where both operands are.
bool peaks_at_corners(expression::operation kind, interval b) {
  switch (kind) {
    case divide:
      return b.low > 0;
    case shift_left:
    case shift_right:
      return b.low >= 0 && b.high < 64;
    case remainder:
    case bit_and:
    case bit_xor:
    case bit_or:
      return false;
    default:
      return true;
  }
}

std::optional<interval> combined(expression::operation kind, interval a, interval b) {
  if (a.low == a.high && b.low == b.high) {
    const auto result = exactly(kind, a.low, b.low);
    return result ? std::optional(interval{*result, *result}) : std::nullopt;
  }
  if (kind == equal || kind == unequal) {
    const std::int64_t if_apart = kind == unequal ? 1 : 0;
    return a.high < b.low || b.high < a.low ? interval{if_apart, if_apart} : interval{0, 1};
  }
  if (!peaks_at_corners(kind, b)) return interval{int64_min, int64_max};
  interval result{int64_max, int64_min};
  for (const auto x : {a.low, a.high}) {
    for (const auto y : {b.low, b.high}) {
      const bool overflows_down = kind == multiply ? (x < 0) != (y < 0) : x < 0;
      const auto corner = exactly(kind, x, y).value_or(overflows_down ? int64_min : int64_max);
      result = {std::min(result.low, corner), std::max(result.high, corner)};
    }
  }
  return result;
}

bool may_be_true(interval value) { return value.low != 0 || value.high != 0; }
bool may_be_false(interval value) { return value.low <= 0 && value.high >= 0; }
}  // namespace

std::optional<interval> expression::bounds(const node& root,
                                           std::span<const interval> values) const {
  if (root.kind == number) return interval{root.value, root.value};
  if (root.kind == variable) return values[root.value];
  const auto first = bounds(m_nodes[root.first], values);
  if (!first) return std::nullopt;
  if (root.kind != choose) {
    const auto second = bounds(m_nodes[root.second], values);
    return second ? combined(root.kind, *first, *second) : std::nullopt;
  }
  const auto yes = may_be_true(*first) ? bounds(m_nodes[root.second], values) : std::nullopt;
  const auto no = may_be_false(*first) ? bounds(m_nodes[root.third], values) : std::nullopt;
  if (!yes || !no) return yes ? yes : no;
  return interval{std::min(yes->low, no->low), std::max(yes->high, no->high)};
}

std::optional<std::int64_t> expression::evaluate(std::span<const std::int64_t> values) const {
  std::vector<interval> points;
  points.reserve(values.size());
  for (const auto value : values) points.push_back({value, value});
  const auto result = bounds(m_nodes.back(), points);
  return result ? std::optional(result->low) : std::nullopt;
}

bool expression::may_hold(std::span<const interval> values) const {
  const auto result = bounds(m_nodes.back(), values);
  return result && may_be_true(*result);
}

bool expression::uses(std::size_t position) const {
  return std::ranges::any_of(m_nodes, [&](const node& part) {
    return part.kind == variable && static_cast<std::size_t>(part.value) == position;
  });
}
}  // namespace photofinish::tune
