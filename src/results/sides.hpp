#pragma once

#include "results/run.hpp"

#include <array>
#include <optional>

/// Two programs, measured against each other.
namespace photofinish::results {
enum class side { base, target };
inline constexpr std::array both_sides{side::base, side::target};

constexpr side other(side one) { return one == side::base ? side::target : side::base; }
constexpr const char* name(side one) { return one == side::base ? "base" : "target"; }
constexpr std::array<side, 2> in_order(side lead) { return {lead, other(lead)}; }

template <typename T>
struct per_side {
  T base{};
  T target{};

  T& operator[](side one) { return one == side::base ? base : target; }
  const T& operator[](side one) const { return one == side::base ? base : target; }
};

/// What one side made of one state in one round.
struct side_round {
  state_ending ending;
  round_samples blocks;
  bool timed_out = false;
  double longest_step = 0;  // seconds that it kept the race waiting
};

struct state_round {
  side lead = side::base;
  bool interleaved = false;                   // else one side took all its blocks before the other
  per_side<std::optional<side_round>> sides;  // none where the state does not exist
};
}  // namespace photofinish::results
