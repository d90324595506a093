#pragma once

#include "store/trend.hpp"

/// Wording that the views share. All of it is plain text, for each view to escape.
namespace photofinish::store {
/// "NVIDIA H200, driver 570.1 (CUDA 12.8), toolkit NVIDIA 12.8.93"
std::string platform_phrase(const platform& on);
/// "1a2b3c4d5e + edits"
std::string revision_phrase(const revision& raced);
/// "+5.0% slower"
std::string step_phrase(const step& one);
std::string name_of(const trend& one);
}  // namespace photofinish::store
