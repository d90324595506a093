#pragma once
#include "string_search/direct_sink.cuh"
#include "string_search/kernel.cuh"
#include "string_search/launch.hpp"
#include "string_search/mask_sink.cuh"
#include "string_search/prepare.cuh"

#include <photofinish/device_buffer.hpp>
#include <photofinish/primitives/launch.cuh>

namespace photofinish::search {
template <typename Sink, typename Set>
int shared_bytes_of(const tuning::string_search_policy& policy) {
  const auto of_warp = policy.rows_per_lane == 4   ? sizeof(warp_memory<Sink, 4 * warp_lanes>)
                       : policy.rows_per_lane == 8 ? sizeof(warp_memory<Sink, 8 * warp_lanes>)
                                                   : sizeof(warp_memory<Sink, 16 * warp_lanes>);
  return static_cast<int>(sizeof(Set) + policy.threads / warp_lanes * of_warp);
}

template <typename Policies, typename Sink, typename Set>
void launch_search(const strings_view& strings, const pending_targets& targets,
                   const raw_columns& out, cudaStream_t stream) {
  const auto kernel = search_kernel<Policies, Sink, Set>;
  thread_local detail::kernel_facts facts;
  throw_if_failed(detail::refresh(facts, kernel));
  const auto policy = Policies::for_sm(facts.compiled_sm);

  const int blocks = facts.multiprocessors * policy.blocks_per_sm;
  const int group_rows = policy.rows_per_lane * warp_lanes;
  const int outputs_per_row = Sink::writes_whole_groups ? static_cast<int>(out.columns) : 0;
  const work_costs costs{divided_up<std::int64_t>(strings.rows(), group_rows), group_rows,
                         group_rows * (policy.row_cost + outputs_per_row / 8), policy.least_share,
                         blocks * (policy.threads / warp_lanes)};
  const search_arguments<Sink> search{device_rows(strings), targets.tables, costs, Sink(out)};
  if constexpr (Sink::writes_whole_groups) {
    prepare(targets, search.rows, costs, out, stream);
  } else {
    build_tables(targets, stream);
    fill_without_matches(targets.tables, out, stream);
  }

  const int shared_bytes = shared_bytes_of<Sink, Set>(policy);
  throw_if_failed(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const detail::launch_shape grid{blocks, policy.threads, stream, detail::can_overlap(facts),
                                  static_cast<std::size_t>(shared_bytes)};
  throw_if_failed(detail::launch(kernel, grid, search));
}

template <typename Policies>
void find_matches_with(const strings_view& strings, const pending_targets& targets,
                       const raw_columns& out, cudaStream_t stream) {
  using narrow = mask_sink<unsigned>;
  using wide = mask_sink<unsigned long long>;
  const auto launch = [&] {
    if (targets.tables.if_small == nullptr) {
      return out.format == result_format::any ? launch_search<Policies, narrow, large_set>
                                              : launch_search<Policies, direct_sink, large_set>;
    }
    if (holds_positions(out.format)) return launch_search<Policies, direct_sink, small_set>;
    return out.columns <= 32 ? launch_search<Policies, narrow, small_set>
                             : launch_search<Policies, wide, small_set>;
  }();
  launch(strings, targets, out, stream);
}
}  // namespace photofinish::search
