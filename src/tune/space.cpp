#include "tune/space.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <numeric>

namespace photofinish::tune {
namespace {
// Bounds on the values tried, so that constraints which defy pruning cost little.
constexpr std::size_t steps_to_list = 2'000'000;
constexpr std::size_t steps_to_draw = 500'000;

/// A variant with some knobs still open, which the constraints can rule out early.
class partial_variant {
 public:
  explicit partial_variant(const space& whole) : m_space(whole), m_bounds(whole.knobs.size()) {
    for (std::size_t k = 0; k < m_bounds.size(); ++k) open(k);
  }

  std::size_t steps() const { return m_steps; }

  void open(std::size_t k) {
    m_bounds[k] = {m_space.knobs[k].values.front(), m_space.knobs[k].values.back()};
  }

  bool try_value(std::size_t k, std::int64_t value) {
    ++m_steps;
    m_bounds[k] = {value, value};
    return std::ranges::all_of(m_space.constraints,
                               [&](const expression& rule) { return rule.may_hold(m_bounds); });
  }

  bool try_any_value(std::size_t k, std::mt19937_64& random) {
    auto left = m_space.knobs[k].values;
    for (; !left.empty(); left.pop_back()) {
      std::swap(left[random() % left.size()], left.back());
      if (try_value(k, left.back())) return true;
    }
    open(k);
    return false;
  }

  variant values() const {
    variant chosen(m_bounds.size());
    std::ranges::transform(m_bounds, chosen.begin(), &interval::low);
    return chosen;
  }

  /// Adds every way to set knob `k` and those after it. False on reaching a limit.
  bool complete(std::size_t k, std::size_t most, std::vector<variant>& found) {
    if (k == m_bounds.size()) {
      found.push_back(values());
      return found.size() <= most;
    }
    for (const auto value : m_space.knobs[k].values) {
      if (m_steps > steps_to_list) return false;
      if (try_value(k, value) && !complete(k + 1, most, found)) return false;
    }
    open(k);
    return true;
  }

 private:
  const space& m_space;
  std::vector<interval> m_bounds;
  std::size_t m_steps = 0;
};
}  // namespace

bool space::allows(const variant& values) const {
  if (!only.empty()) return only.contains(values);
  const auto is_among = [](std::int64_t value, const knob& its) {
    return std::ranges::binary_search(its.values, value);
  };
  const auto holds = [&](const expression& rule) { return rule.evaluate(values).value_or(0) != 0; };
  return std::equal(values.begin(), values.end(), knobs.begin(), knobs.end(), is_among) &&
         std::ranges::all_of(constraints, holds);
}

double space::combinations() const {
  double count = 1;
  for (const auto& each : knobs) count *= static_cast<double>(each.values.size());
  return count;
}

std::optional<std::vector<variant>> space::list(std::size_t most) const {
  std::vector<variant> found(only.begin(), only.end());
  const bool is_whole =
      only.empty() ? partial_variant(*this).complete(0, most, found) : found.size() <= most;
  return is_whole ? std::optional(std::move(found)) : std::nullopt;
}

std::optional<variant> space::draw(std::mt19937_64& random) const {
  if (!only.empty()) return *std::next(only.begin(), random() % only.size());
  partial_variant partial(*this);
  std::vector<std::size_t> open(knobs.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty() && partial.steps() < steps_to_draw) {
    std::swap(open[random() % open.size()], open.back());
    const auto next = open.back();
    if (partial.try_any_value(next, random)) {
      open.pop_back();
      continue;
    }
    // Only the knobs that share a constraint with it can be in its way.
    for (std::size_t other = 0; other < knobs.size(); ++other) {
      const auto ties = [&](const expression& rule) { return rule.uses(next) && rule.uses(other); };
      if (std::ranges::count(open, other) == 0 && std::ranges::any_of(constraints, ties)) {
        partial.open(other);
        open.push_back(other);
      }
    }
  }
  return open.empty() ? std::optional(partial.values()) : std::nullopt;
}

std::optional<std::size_t> space::find_knob(std::string_view name_or_macro) const {
  for (std::size_t k = 0; k < knobs.size(); ++k) {
    if (knobs[k].name == name_or_macro || knobs[k].macro == name_or_macro) return k;
  }
  return std::nullopt;
}

std::string space::name_of(const variant& values) const {
  std::vector<std::string> parts(knobs.size());
  for (std::size_t k = 0; k < knobs.size(); ++k) {
    parts[k] = knobs[k].name + "_" + std::to_string(values.at(k));
  }
  return join(parts, ".");
}

std::optional<variant> space::variant_named(std::string_view name) const {
  variant values;
  for (const auto& part : split(name, '.')) {
    values.push_back(parse_integer(part.substr(part.rfind('_') + 1)).value_or(0));
  }
  if (values.size() != knobs.size() || name_of(values) != name) return std::nullopt;
  return values;
}

std::vector<std::string> space::definitions(const variant& values) const {
  std::vector<std::string> flags(knobs.size());
  for (std::size_t k = 0; k < knobs.size(); ++k) {
    flags[k] = "-D" + knobs[k].macro + "=" + std::to_string(values.at(k));
  }
  return flags;
}
}  // namespace photofinish::tune
