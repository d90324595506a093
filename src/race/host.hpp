#pragma once

#include "results/run.hpp"

namespace photofinish::race {
/// This machine, without its GPU.
results::machine describe_host();
}  // namespace photofinish::race
