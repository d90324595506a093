#include "bisect/search.hpp"

#include "stats/distributions.hpp"
#include "stats/estimators.hpp"
#include "stats/sequential_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace photofinish::bisect {
estimate estimate::of(std::span<const double> log_ratios, double tick) {
  constexpr double each_tail = 0.005;
  const auto rounds = log_ratios.size();
  const double error =
      stats::spread_within_lead(log_ratios) / std::sqrt(static_cast<double>(rounds));
  return {.value = stats::mean(log_ratios),
          .half_width = stats::upper_t_quantile(each_tail, rounds - 2) * error + tick};
}

const char* name(finding of) {
  return std::array{"unchanged", "partly", "changed", "unsure",
                    "skipped"}[static_cast<std::size_t>(of)];
}

finding judge(const estimate& part, const estimate& whole, double margin) {
  const double share = part.value / whole.value;
  const double doubt = part.half_width / std::abs(whole.value);
  // The whole is an estimate too, and may be as small as this.
  const double least_whole = 1 - whole.half_width / std::abs(whole.value);
  if (share - doubt > margin && share + doubt < (1 - margin) * least_whole) return finding::partly;
  if (share + doubt < 0.5) return finding::unchanged;
  return share - doubt > 0.5 ? finding::changed : finding::unsure;
}

bracket bracket_of(const findings& known) {
  std::size_t changed = 1;
  while (known[changed] != finding::changed) ++changed;
  auto unchanged = changed - 1;
  while (known[unchanged] != finding::unchanged) --unchanged;
  return {.unchanged = unchanged, .changed = changed};
}

std::optional<std::size_t> next_to_try(const findings& known) {
  const auto [first, last] = bracket_of(known);
  // Between two commits that have part of the change, there is no end of it to be found.
  auto first_partly = last;
  auto last_partly = first;
  for (auto at = first; at < last; ++at) {
    if (known[at] != finding::partly) continue;
    first_partly = std::min(first_partly, at);
    last_partly = at;
  }
  std::size_t tried = 0;
  for (auto at = first + 1; at < last; ++at) tried += known[at] ? 1 : 0;
  // One commit that tells nothing is simply stepped around.
  if (tried == 1 && first_partly == last && last - first > 2) {
    const auto half = (first + last) / 2;
    return known[half] ? half + 1 : half;
  }
  // Several are likely a broken stretch, so take the middle of the longest untried run.
  std::optional<std::size_t> middle;
  std::size_t longest = 0;
  std::size_t run = 0;
  for (auto at = first + 1; at < last; ++at) {
    run = known[at] || (first_partly < at && at < last_partly) ? 0 : run + 1;
    if (run <= longest) continue;
    longest = run;
    middle = at - run / 2;
  }
  return middle;
}
}  // namespace photofinish::bisect
