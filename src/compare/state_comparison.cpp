#include "compare/comparison.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::compare {
namespace {
using results::both_sides;
using results::state_status;
using side_endings = per_side<std::optional<results::state_ending>>;

per_side<bool> ended_as(const side_endings& endings, state_status wanted) {
  return {.base = endings.base && endings.base->status == wanted,
          .target = endings.target && endings.target->status == wanted};
}

/// "on target only: why", "on both sides: why" or "on base: why; on target: why".
std::string where_and_why(const side_endings& endings, per_side<bool> where) {
  const auto why = [&](side one) { return endings[one].value_or(results::state_ending{}).reason; };
  if (where.base != where.target) {
    const auto one = where.base ? side::base : side::target;
    return formatted("on {} only: {}", name(one), why(one));
  }
  if (why(side::base) == why(side::target)) return "on both sides: " + why(side::base);
  return formatted("on base: {}; on target: {}", why(side::base), why(side::target));
}
}  // namespace

bool state_comparison::settle_if_unmeasured(const side_endings& endings) {
  const auto measured = ended_as(endings, state_status::measured);
  if (measured.base && measured.target) return false;
  tested.reset();
  failed = ended_as(endings, state_status::failed);
  if (failed.base || failed.target) {
    const bool only_wrong = std::ranges::all_of(both_sides, [&](side one) {
      return !failed[one] || endings[one].value_or(results::state_ending{}).wrong_output;
    });
    status = only_wrong ? status::wrong_output : status::failed;
    reason = where_and_why(endings, failed);
  } else if (!endings.base || !endings.target) {
    status = endings.base ? status::only_base : status::only_target;
    reason = "";
  } else {
    status = status::skipped;
    reason = where_and_why(endings, ended_as(endings, state_status::skipped));
  }
  return true;
}

bool state_comparison::settle_if_outputs_differ(const per_side<std::set<std::string>>& digests) {
  const auto& [base, target] = digests;
  if (base.empty() || target.empty()) return false;
  output_varies = base.size() > 1;
  if (output_varies || base == target) return false;
  tested.reset();
  status = status::wrong_output;
  failed.target = true;
  reason = target.size() > 1 ? "its output changes from run to run on target, but not on base"
                             : formatted("the digest of its output is {} on base and {} on target",
                                         *base.begin(), *target.begin());
  return true;
}

void state_comparison::check_plausibility(double target_seconds) {
  const double rate = static_cast<double>(bytes.target) / target_seconds;
  implausible = status == status::faster && peak_bandwidth > 0 && rate > peak_bandwidth;
  if (!implausible) return;
  reason =
      formatted("implausible: {}B/s is beyond the GPU's peak of {}B/s; is all the work still done?",
                format_magnitude(rate), format_magnitude(peak_bandwidth));
}

bool state_comparison::is_regression() const {
  return status == status::slower || (failed.target && !failed.base && !leaves_race_unfinished);
}
}  // namespace photofinish::compare
