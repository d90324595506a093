#include "tune/search.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tune/guide.hpp"
#include "tune/untried.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace photofinish::tune {
namespace {
constexpr std::size_t most_listed = 20'000;

variant nearest_to(variant values, const space& variants) {
  for (std::size_t k = 0; k < std::min(values.size(), variants.knobs.size()); ++k) {
    const auto wanted = static_cast<double>(values[k]);
    values[k] = std::ranges::min(variants.knobs[k].values, {}, [&](std::int64_t value) {
      return std::abs(static_cast<double>(value) - wanted);
    });
  }
  return values;
}

/// The strategies differ only in how they pick among the untried variants. Even an exhaustive
/// search goes in random order, so that a drift in the machine does not pass for a knob's effect.
class seeded_search final : public search {
 public:
  seeded_search(strategy kind, space variants, std::uint64_t seed,
                const std::vector<variant>& starts)
      : m_space(std::move(variants)),
        m_random(seed),
        m_untried(m_space, kind == strategy::exhaustive ? most_exhausted : most_listed, m_random) {
    if (kind == strategy::exhaustive && !m_untried.is_listed()) {
      throw bad_input(
          formatted("an exhaustive search takes up to {} variants, and these knobs have "
                    "{:.3g} combinations",
                    most_exhausted, m_space.combinations()));
    }
    if (kind == strategy::model) m_guide.emplace(m_space, m_random);
    for (const auto& start : starts) m_starts.push_back(nearest_to(start, m_space));
  }

  std::optional<variant> ask() override {
    auto next = pick();
    if (next) reserve(*next);
    return next;
  }

  void tell(const variant& tried, const scores& result) override {
    if (!m_space.allows(tried)) return;
    m_untried.take(tried);
    if (m_guide) m_guide->learn(tried, result);
  }

  void reserve(const variant& taken) override {
    if (!m_untried.has(taken)) return;
    m_untried.take(taken);
    if (m_guide) m_guide->await(taken);
  }

 private:
  std::optional<variant> pick() {
    for (; !m_starts.empty(); m_starts.pop_front()) {
      if (m_untried.has(m_starts.front())) return m_starts.front();
    }
    if (m_guide) return m_guide->choose(m_untried);
    const auto drawn = m_untried.some(1);
    return drawn.empty() ? std::nullopt : std::optional(drawn.front());
  }

  space m_space;
  std::mt19937_64 m_random;
  untried m_untried;
  std::optional<guide> m_guide;
  std::deque<variant> m_starts;
};
}  // namespace

strategy strategy_named(std::string_view name) {
  if (name == "model") return strategy::model;
  if (name == "random") return strategy::random;
  if (name == "exhaustive") return strategy::exhaustive;
  throw bad_input(not_among("strategy", name, {"model", "random", "exhaustive"}));
}

std::unique_ptr<search> make_search(strategy kind, const space& variants, std::uint64_t seed,
                                    const std::vector<variant>& starts) {
  return std::make_unique<seeded_search>(kind, variants, seed, starts);
}
}  // namespace photofinish::tune
