// The primitives for a type that is known only at run time, by its NumPy name.
// Each queues its work on `stream`, and takes its scratch from the device's current pool.
#pragma once
#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>

namespace photofinish::python {
struct typed_items {
  std::string type;
  void* data;
  std::int64_t count;
};

/// In place. `value_bytes` is 0 for no values, 4 or 8.
void sort(const typed_items& keys, void* values, int value_bytes, bool descends,
          cudaStream_t stream);

/// In place if `out` is the items' own address.
void subtract_neighbours(const typed_items& items, void* out, bool is_right, cudaStream_t stream);
}  // namespace photofinish::python
