#include "harness/measure/counters.hpp"

#include "harness/measure/summaries.hpp"
#include "support/wait.hpp"

#include <array>

namespace photofinish::harness {
namespace {
using nvbench::state;

struct counter {
  bool (state::*is_wanted)() const;
  const char* metric;
  const char* column;
  const char* description;
};

constexpr std::array<counter, 5> counters{{
    {&state::is_dram_throughput_collected, "dram__throughput.avg.pct_of_peak_sustained_elapsed",
     "HBWPeak", "Device memory throughput over its peak"},
    {&state::is_loads_efficiency_collected,
     "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct", "LoadEff",
     "Share of each sector loaded that was asked for"},
    {&state::is_stores_efficiency_collected,
     "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct", "StoreEff",
     "Share of each sector stored that was written"},
    {&state::is_l1_hit_rate_collected, "l1tex__t_sector_hit_rate.pct", "L1HitRate",
     "Share of sectors found in L1"},
    {&state::is_l2_hit_rate_collected, "lts__t_sector_hit_rate.pct", "L2HitRate",
     "Share of sectors found in L2"},
}};
}  // namespace

counter_run collect_counters(state& state, const gpu_work& work) {
  if (!state.get_device().value_or(nvbench::device_info(0)).is_cupti_supported()) {
    throw device::unavailable("they need compute capability 7.0");
  }
  std::vector<const counter*> wanted;
  std::vector<std::string> metrics;
  for (const auto& known : counters) {
    if (!(state.*known.is_wanted)()) continue;
    wanted.push_back(&known);
    metrics.emplace_back(known.metric);
  }
  const double started = now();
  const auto read = device::read_counters(metrics, [&](const device::counted_region& region) {
    work.sampler({.holds = false, .before_region = region.begin, .after_region = region.end})
        .take();
  });
  const counter_run run{.passes = read.passes, .wall_seconds = now() - started};

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    add_figure(state,
               {.tag = "nv/cupti/" + metrics[i],
                .name = wanted[i]->column,
                .hint = "percentage",
                .description = wanted[i]->description},
               read.values[i] / 100);
  }
  summarize_effort(state, "nv/cupti/", run.passes, run.wall_seconds);
  return run;
}
}  // namespace photofinish::harness
