#include "review/benchmark/rules.hpp"

namespace photofinish::review {
findings faults_in(const program& source) {
  findings found;
  const auto benchmarks = registrations_in(source);
  check_axes(source, benchmarks, found);

  std::set<const declaration*> cpu_only;
  for (const auto& benchmark : benchmarks) {
    if (!benchmark.is_cpu_only) continue;
    for (const auto& reached : functions_reached(source, benchmark)) cpu_only.insert(reached.first);
  }
  for (const auto& timed : launchers_in(source)) {
    check_timer(source, timed, found);
    check_set_up(source, timed, found);
    if (timed.has_tag("no_gpu") || cpu_only.contains(timed.owner)) continue;
    check_streams(source, timed, found);
    check_waits(source, timed, found);
  }
  return found;
}
}  // namespace photofinish::review
