#pragma once

#include "compare/explanation.hpp"
#include "compare/shard.hpp"
#include "results/result_file.hpp"
#include "results/sides.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

/// Everything that a report says. Times are seconds, and changes are fractions of base.
namespace photofinish::compare {
using results::per_side;
using results::side;

/// `slower` and `faster` mean worse and better, whatever the metric.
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

/// What comes after this in a reason is a shell command.
inline constexpr std::string_view command_follows = "settle it with: ";

struct change {
  double delta = 0;
  double low = 0;
  double high = 0;
};

struct observation {
  side lead;
  double log_ratio;  // of target over base
};

struct measure {
  std::string name;
  std::string unit = "s";
  results::direction better = results::direction::lower;
};

/// A metric other than the one that decides a state's status.
struct moved_metric {
  measure metric;
  per_side<double> value;
  std::optional<double> delta;
};

/// How a slowdown was declared to be intended.
enum class accepted_by { label, flag };
const char* name(accepted_by of);

struct state_comparison {
  std::string suite;
  results::state_id id;
  measure metric;
  compare::status status = status::unresolved;
  std::string reason;
  std::optional<results::gpu_description> gpu;  // that it ran on, if the race was spread

  per_side<std::optional<double>> value;
  per_side<std::optional<double>> noise;  // the samples' deviation over their mean
  per_side<std::uint64_t> elements;
  per_side<std::uint64_t> bytes;
  double peak_bandwidth = 0;                   // of the target's GPU; 0 if unknown
  per_side<std::vector<double>> distribution;  // evenly spaced quantiles of the samples
  per_side<std::vector<double>> repeats;       // the value in each of a side's files
  std::vector<moved_metric> others;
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
  /// It got faster than its GPU's memory could move its bytes.
  bool implausible = false;
  /// It may well be a regression, but the race could not tell.
  bool leaves_race_unfinished = false;
  std::optional<accepted_by> accepted;
  std::optional<compare::explanation> explanation;

  bool is_change() const { return status == status::slower || status == status::faster; }
  bool is_broken() const { return status == status::failed || status == status::wrong_output; }
  /// Whether its value is a time that its bytes and elements can be divided by.
  bool is_timed() const { return metric.unit == "s" && metric.name.ends_with("_time"); }
  bool is_skipped_by_both() const {
    return status == status::skipped && !value.base && !value.target;
  }
  bool fails_on_both() const { return status == status::failed && failed.base && failed.target; }
  bool was_judged() const { return tested.has_value(); }
  bool is_regression() const;
  /// It looks slower, but the rounds did not confirm that.
  bool awaits_confirmation() const { return leaves_race_unfinished && was_judged(); }

  /// Unless both sides measured it, sets the status and the reason and returns true. A side that
  /// lacks the state has no ending.
  bool settle_if_unmeasured(const per_side<std::optional<results::state_ending>>& endings);
  /// The same if base gave one digest of its output in all its runs, and the target another.
  bool settle_if_outputs_differ(const per_side<std::set<std::string>>& digests);
  /// Sets `implausible`, and gives that as the reason.
  void check_plausibility(double target_seconds);
};

struct side_description {
  std::string label;  // a ref, "working tree" or a program's path
  std::string sha;
  std::string uncommitted_hash;  // git's hash of the tree with the edits; empty if there are none
  std::string machine;           // where a result file was made
};

struct suite_description {
  std::string name;
  std::string mode;  // "together", "in_turn" or "command"
  std::vector<std::string> arguments;
  bool skimmed = false;
};

struct raced_pull_request {
  std::uint64_t number = 0;
  std::string url;
  std::string head;  // before base was merged into it
};

/// Which slowdowns are intended.
struct acceptance {
  std::string label;                  // on the pull request; it covers them all
  std::vector<std::string> patterns;  // for the whole name of a benchmark or a suite
};

enum class verdict { regression, improvement, unchanged, unresolved };
const char* name(verdict of);

enum class source { race, files };
const char* name(source of);

/// How a race is judged, as a sentence.
std::string race_method(double threshold);

struct comparison {
  source kind = source::race;
  std::string method;
  per_side<side_description> sides;
  std::optional<raced_pull_request> pull_request;
  compare::acceptance acceptance;
  std::optional<shard_description> shard;  // if this is only a part of the race
  results::machine hardware;
  std::string toolkit;  // the target's CUDA compiler, as in "NVIDIA 12.8.93", if that is known
  std::vector<suite_description> suites;
  std::vector<state_comparison> states;
  std::vector<std::string> warnings;  // what may make the verdicts meaningless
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

  /// Tables leave out the states that changed by less than this, though all are counted.
  double hide_below = 0;
  /// A comparison that was read back keeps the verdict that it was saved with.
  std::optional<compare::verdict> saved_verdict;

  bool hides(const state_comparison& state) const;
  /// For each suite that has any, the mean change of the states that both sides measured.
  std::map<std::string, double> geometric_means() const;
  compare::verdict verdict() const;
  /// It is unfinished for no other reason than states that await confirmation.
  bool lacks_only_confirmation() const;
  std::size_t count(status wanted) const;
  std::size_t rounds() const;

  /// What needs attention comes first, and within each kind the largest change.
  std::vector<const state_comparison*> by_importance() const;
};

/// Marks the states that are or look slower, as far as `result.acceptance` covers them. Their
/// status and the verdict stay. A failure or a wrong output is never accepted.
comparison with_slowdowns_accepted(comparison result);
}  // namespace photofinish::compare
