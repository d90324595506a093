#pragma once

#include "tune/space.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
/// A variant's speed-up over the base in each group, under any stable name: 1.05 is 5% faster.
/// A group left out has failed, so give one that was dropped early its rough score.
/// Empty if the whole variant failed.
using scores = std::map<std::string, double>;

enum class strategy { model, random, exhaustive };

/// The most variants that an exhaustive search takes.
inline constexpr std::size_t most_exhausted = 200'000;

/// "model", "random", "exhaustive". @throws bad_input
strategy strategy_named(std::string_view name);

/// Seeks each group's best variant. The same calls give the same answers.
class search {
 public:
  virtual ~search() = default;

  /// An allowed variant that was neither proposed nor told before; nothing when none is left.
  /// Any number may be outstanding, but the fewer, the better informed each is.
  virtual std::optional<variant> ask() = 0;

  /// In any order, and also of variants never proposed, as when resuming or from another shard.
  /// Telling a variant again replaces its scores. One that the space does not allow is ignored.
  virtual void tell(const variant& tried, const scores& result) = 0;

  /// Treats a variant as proposed: someone else is trying it.
  virtual void reserve(const variant& taken) = 0;
};

/// The `starts` are proposed first, each moved to its knobs' nearest values, if that is allowed.
/// @throws bad_input if the space is too large for `strategy::exhaustive`.
std::unique_ptr<search> make_search(strategy kind, const space& variants, std::uint64_t seed,
                                    const std::vector<variant>& starts = {});
}  // namespace photofinish::tune
