#pragma once

#include "ci/matrix/catalog.hpp"
#include "ci/matrix/plan.hpp"

namespace photofinish::ci {
/// The name, group, runner and tags of the job that has these keys of the catalog.
planned_job named_job(const tag_values& keys, const strings& environment, const catalog& known);
}  // namespace photofinish::ci
