#include "review/benchmark/libraries.hpp"
#include "review/benchmark/rules.hpp"

namespace photofinish::review {
namespace {
bool always_waits(const program& source, const step& made) {
  if (is_explicit_wait(made) || made.is_any({"cudaFree", "cudaFreeHost"})) return true;
  if (made.is_any({"cudaMemcpy", "cudaMemcpy2D", "cudaMemcpyFromSymbol", "cudaMemcpyToSymbol"})) {
    return !source.tokens().find(made.arguments, {"cudaMemcpyDeviceToDevice"});
  }
  if (made.is_any({"value", "element", "front_element", "back_element", "front", "back"})) {
    return starts_with_any(source.type_of(made.object, made.at),
                           {"device_scalar", "device_uvector", "device_vector"});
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

/// `items[0]` of a `device_vector` copies between host and device. `&items[0]` does not.
std::optional<position> element_access_in(const program& source, const launcher& timed) {
  const auto& m = source.tokens();
  auto region = timed.body;
  for (const auto& made : timed.steps) {
    if (made.starts_timer()) region.begin = made.is_direct ? made.at : region.end;
    if (made.stops_timer() && made.is_direct) region.end = made.at;
  }
  for (auto at = region.begin; at < region.end; ++at) {
    if (m[at + 1] == "[" && m[at].is_name() && m[at - 1] != "&" && !m.is_member(at) &&
        source.type_of(m[at].text, at) == "device_vector") {
      return at;
    }
  }
  return std::nullopt;
}

finding untagged(const program& source, position at, const std::string& what) {
  return checks::sync_tag.at(source.place_at(at),
                             what + ", but exec is not given nvbench::exec_tag::sync.");
}
}  // namespace

void check_waits(const program& source, const launcher& timed, findings& found) {
  if (timed.has_tag("sync") || !timed.are_tags_known) return;
  const step* suspect = nullptr;
  for (const auto& made : timed.steps) {
    if (!made.is_timed) continue;
    if (always_waits(source, made)) {
      return found.push_back(untagged(source, made.at, made.full_name() + " waits for the GPU"));
    }
    if (suspect == nullptr && is_cudf_operation(source, made)) suspect = &made;
  }
  if (const auto at = element_access_in(source, timed)) {
    found.push_back(untagged(source, *at, "An element of a device_vector waits for the GPU"));
  } else if (suspect != nullptr) {
    found.push_back(untagged(source, suspect->at,
                             suspect->full_name() + " is libcudf's and may wait for the GPU"));
    found.back().level = severity::warning;
  }
}
}  // namespace photofinish::review
