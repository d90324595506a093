#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

/// Judging a commit against the change at the ends, and choosing the next one. Pure functions.
namespace photofinish::bisect {
/// A log ratio of two commits' times, with its 99% interval.
struct estimate {
  double value = 0;
  double half_width = 0;

  /// From the rounds of one race or of several, with the lead alternating throughout.
  static estimate of(std::span<const double> log_ratios, double tick);
};

/// How much of the whole change a commit has.
enum class finding { unchanged, partly, changed, unsure, skipped };
const char* name(finding of);

/// The share of the whole that a commit may be off an end and still count as that end. The first
/// lets one commit be named in spite of others' drift; the second bounds a gradual change.
inline constexpr double culprit_margin = 0.25;
inline constexpr double range_margin = 0.1;

/// `unchanged` and `changed` need the whole interval on their side of half the change.
finding judge(const estimate& part, const estimate& whole, double margin);

/// What is known of each commit of a line. The first is `unchanged` and the last `changed`.
using findings = std::vector<std::optional<finding>>;

struct bracket {
  std::size_t unchanged;  // the last such commit before the first changed one
  std::size_t changed;
};
bracket bracket_of(const findings& known);

/// Nothing once no commit could narrow the bracket.
std::optional<std::size_t> next_to_try(const findings& known);
}  // namespace photofinish::bisect
