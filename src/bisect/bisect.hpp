#pragma once

#include "ab/request.hpp"
#include "bisect/ancestry.hpp"
#include "bisect/search.hpp"
#include "compare/comparison.hpp"
#include "support/progress.hpp"

/// Finding the commit at which a state's time changed. docs/bisecting.md explains how.
namespace photofinish::bisect {
struct request {
  ab::request racing;  // its base is GOOD and its target BAD; `from` may stand for both
  std::optional<compare::comparison> from;
  std::string fetch;  // a shell command that stands for the build
};

/// Why two commits were raced.
enum class purpose { ends, search, parent, branch };

struct step {
  bisect::purpose purpose;
  std::string base;
  commit target;
  bisect::finding finding = finding::skipped;
  std::optional<estimate> change;
  std::size_t rounds = 0;
  std::string reason;  // for skipping it
  std::string folder;  // of its last race
};

struct bisection {
  results::per_side<compare::side_description> ends;
  /// On the followed state, or else that of the race of the ends.
  compare::verdict verdict = compare::verdict::unresolved;
  std::optional<compare::state_comparison> followed;  // only if the ends differ
  std::vector<step> steps;

  /// The last commit without the change, then those that may have brought it.
  line range;
  /// The one of those, if a race against its parent confirmed it.
  std::optional<step> culprit;
  std::optional<commit> merged_by;  // if the range is on a branch
  std::string reason;               // why there is no culprit
  bool was_cut_short = false;

  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::uint64_t seed = 0;
  double race_seconds = 0;
  double seconds = 0;  // builds too
};

/// Once the ends are known to differ, whatever stops it gives the range so far.
/// @throws bad_input, or cannot_finish if an end cannot be built.
bisection run(request asked);

/// The last line of these two names the culprit's SHA and no other, or else the range.
std::string terminal_view(const bisection& result, const terminal& screen);
std::string markdown_view(const bisection& result);
/// `photofinish.bisection/1`
std::string json_view(const bisection& result);
/// One line of progress.
std::string describe(const step& taken);
}  // namespace photofinish::bisect
