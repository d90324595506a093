#pragma once

#include "results/result_file.hpp"

#include <string_view>

/// What a metric is called, its unit and its good direction.
namespace photofinish::formats {
results::metric time_metric(std::string name);
results::metric item_rate_metric();
results::metric byte_rate_metric();
results::metric peak_memory_metric(bool is_exact);

/// A user's own metric, going by its NVBench hint if that tells, and else by its name.
results::metric own_metric(std::string_view name, std::string_view hint = {});

/// Whether it counts something per second.
bool is_rate(const results::metric& metric);

results::metric with_alias(results::metric metric, std::string_view alias);
}  // namespace photofinish::formats
