#pragma once

#include <nvbench/criterion_manager.cuh>

namespace photofinish::harness {
inline constexpr const char* default_stopping_rule = "stdrel";

nvbench::criterion_manager::criterion_list built_in_stopping_rules();
}  // namespace photofinish::harness
