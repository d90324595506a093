#pragma once

#include "results/sides.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Everything that a report says. Times are seconds, and changes are fractions of base.
namespace photofinish::compare {
using results::per_side;
using results::side;

enum class status {
  slower,
  faster,
  same,
  unresolved,
  only_base,
  only_target,
  skipped,
  failed,
  wrong_output
};
const char* name(status of);

struct change {
  double delta = 0;
  double low = 0;
  double high = 0;
};

struct observation {
  side lead;
  double log_ratio;  // of target over base
};

struct state_comparison {
  std::string suite;
  results::state_id id;
  results::timer_kind timer = results::timer_kind::cpu_clock;
  compare::status status = status::unresolved;
  std::string reason;

  per_side<std::optional<double>> time;
  per_side<std::optional<double>> noise;  // the samples' deviation over their mean
  per_side<std::uint64_t> elements;
  per_side<std::uint64_t> bytes;
  std::optional<per_side<double>> tail;  // where the slowest samples begin, if that moved

  std::optional<double> delta;
  std::optional<change> tested;  // once there were rounds enough for a test
  double threshold = 0;
  double spread = 0;
  double tick = 0;
  std::vector<observation> observations;

  per_side<bool> failed;
  /// The digest of its output changed from run to run on base, so it could not be compared.
  bool output_varies = false;
  /// It may well be a regression, but the race could not tell.
  bool leaves_race_unfinished = false;

  bool is_change() const { return status == status::slower || status == status::faster; }
  bool is_broken() const { return status == status::failed || status == status::wrong_output; }
  bool was_judged() const { return tested.has_value(); }
  bool is_regression() const;
};

struct side_description {
  std::string label;  // a ref, "working tree" or a program's path
  std::string sha;
  std::string uncommitted_hash;  // git's hash of the tree with the edits; empty if there are none
};

struct suite_description {
  std::string name;
  std::string mode;  // "together", "in_turn" or "command"
  std::vector<std::string> arguments;
  bool skimmed = false;
};

enum class verdict { regression, improvement, unchanged, unresolved };
const char* name(verdict of);

struct comparison {
  per_side<side_description> sides;
  results::machine hardware;
  std::vector<suite_description> suites;
  std::vector<state_comparison> states;
  std::vector<std::string> notes;
  /// Why the race could not finish; empty if it did.
  std::string unfinished;

  std::string started_at;  // ISO 8601, UTC
  std::string command;
  std::uint64_t seed = 0;
  double threshold = 0;
  double budget = 0;
  double seconds = 0;  // builds aside
  std::size_t redone_rounds = 0;

  std::string folder;
  std::vector<std::string> files;  // within the folder

  compare::verdict verdict() const;
  std::size_t count(status wanted) const;
  std::size_t rounds() const;

  /// What needs attention comes first, and within each kind the largest change.
  std::vector<const state_comparison*> by_importance() const;
};
}  // namespace photofinish::compare
