#pragma once

#include <memory_resource>

namespace photofinish::transfer {
/// Whole pages, huge where the kernel allows: a large buffer is then several times quicker to
/// touch.
std::pmr::memory_resource& host_memory();
}  // namespace photofinish::transfer
