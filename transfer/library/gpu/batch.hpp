#pragma once

#include <cstddef>

namespace photofinish::transfer::gpu {
/// The device arrays that one call of nvCOMP takes, with an item for each chunk.
struct batch {
  void** raw;
  std::size_t* raw_bytes;
  void** packed;
  std::size_t* packed_bytes;
  std::size_t* decoded_bytes;
  int* statuses;  // 0 for success
};
}  // namespace photofinish::transfer::gpu
