#include "review/benchmark/libraries.hpp"
#include "review/benchmark/rules.hpp"
#include "support/format.hpp"

namespace photofinish::review {
namespace {
bool always_waits(const program& source, const step& made) {
  if (is_explicit_wait(made) || made.is_any({"cudaFree", "cudaFreeHost"})) return true;
  if (made.is_any({"cudaMemcpy", "cudaMemcpy2D", "cudaMemcpyFromSymbol", "cudaMemcpyToSymbol"})) {
    return !source.tokens().find(made.arguments, {"cudaMemcpyDeviceToDevice"});
  }
  if (!is_parallel_algorithm(source, made)) return false;
  // Whatever the policy, an answer has to come back to the host.
  if (made.is_any({"reduce", "transform_reduce", "inner_product", "count", "count_if", "find",
                   "find_if", "equal", "all_of", "any_of", "none_of", "is_sorted", "min_element",
                   "max_element", "copy_if", "remove_if", "unique", "partition",
                   "reduce_by_key"})) {
    return true;
  }
  const auto policy = source.tokens().parts(made.arguments)[0];
  const auto never_waits = [&](stretch in) {
    return source.leads_to(in, {"par_nosync", "exec_policy_nosync"});
  };
  for (const auto& maker : source.routines_named(policy.begin)) {
    if (never_waits(maker.body)) return false;
  }
  return !never_waits(policy);
}
}  // namespace

void check_waits(const program& source, const launcher& timed, findings& found) {
  if (timed.has_tag("sync") || !timed.are_tags_known) return;
  const step* suspect = nullptr;
  for (const auto& made : timed.steps) {
    if (!made.is_timed) continue;
    if (always_waits(source, made)) {
      found.push_back(checks::sync_tag.at(
          source.place_at(made.at),
          formatted("{} waits for the GPU, but exec is not given nvbench::exec_tag::sync.",
                    made.full_name())));
      return;
    }
    if (suspect == nullptr && is_cudf_operation(source, made)) suspect = &made;
  }
  if (suspect == nullptr) return;
  found.push_back(checks::sync_tag.at(
      source.place_at(suspect->at),
      formatted("{} is libcudf's, whose calls may wait for the GPU, but exec is not given "
                "nvbench::exec_tag::sync.",
                suspect->full_name())));
  found.back().level = severity::warning;
}
}  // namespace photofinish::review
