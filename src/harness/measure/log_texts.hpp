#pragma once

#include "harness/measure/loops.hpp"

#include <string>
#include <vector>

/// What the log says of a measurement. Scripts read the pass texts, which are NVBench's.
namespace photofinish::harness {
std::string pass_text(const measurement& measured);
std::string pass_text(const batch_result& batch);

/// How precise the mean is, and why the sampling stopped there.
std::string ending_text(const measurement& measured, const nvbench::detail::settings& settings);

/// A line for each goal that a measurement had not met at its timeout.
std::vector<std::string> timeout_texts(const measurement& measured,
                                       const nvbench::detail::settings& settings);
}  // namespace photofinish::harness
