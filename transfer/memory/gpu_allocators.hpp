#pragma once

#include "transfer/memory/workplace.hpp"

namespace photofinish::transfer {
/// On the current GPU. Its memory is ready for any stream when an allocation returns.
std::unique_ptr<std::pmr::memory_resource> make_gpu_allocator(allocator_kind kind,
                                                              std::size_t ranks_on_gpu);

struct gpu_memory_state {
  std::size_t free = 0;
  std::size_t total = 0;
};
gpu_memory_state gpu_memory_now();
}  // namespace photofinish::transfer
