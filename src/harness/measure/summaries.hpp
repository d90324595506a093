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

/// `nv/cold/...`, or `nv/cpu_only/...` for a CPU-only state. There is at least one sample.
void summarize(nvbench::state& state, const sample_set& samples);

void summarize(nvbench::state& state, const batch_result& batch);
}  // namespace photofinish::harness
