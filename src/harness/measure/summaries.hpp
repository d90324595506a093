#pragma once

#include "harness/measure/loops.hpp"

#include <nvbench/state.cuh>

#include <string>

/// Turns measurements into the summaries, under NVBench's tags, that every output is made from.
namespace photofinish::harness {
struct figure {
  std::string tag;
  std::string name;
  std::string hint;
  std::string description;
  bool hidden = false;
};

void add_figure(nvbench::state& state, figure what, nvbench::named_values::value_type value);

/// `nv/cold/...`, or `nv/cpu_only/...` for a CPU-only state. There is at least one sample. The
/// state keeps the samples too.
void summarize(nvbench::state& state, const measurement& measured);

void summarize(nvbench::state& state, const batch_result& batch);

/// `<prefix>sample_size` and `<prefix>walltime`.
void summarize_effort(nvbench::state& state, const std::string& prefix, std::int64_t samples,
                      double wall_seconds);

/// The rest are ours, under `photofinish/`. They follow NVBench's, whose columns keep their places.
void summarize_ending(nvbench::state& state, const measurement& measured);
void summarize_timer_floor(nvbench::state& state, const std::string& timer, double seconds);
void summarize_peak_memory(nvbench::state& state, std::size_t bytes);
}  // namespace photofinish::harness
