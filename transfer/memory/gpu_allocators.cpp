#include "transfer/memory/gpu_allocators.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/units.hpp"
#include "transfer/library/block.hpp"
#include "transfer/library/gpu/runtime.hpp"

#include <map>

namespace photofinish::transfer {
namespace {
/// Keeps cudaMalloc's blocks for reuse, which unlike CUDA's own pools can be shared between
/// processes. The standard's pools will not do: they write into the memory that they manage.
class pool_allocator final : public own_memory {
 public:
  ~pool_allocator() override { release_spares(); }

 private:
  void* do_allocate(std::size_t bytes, std::size_t) override {
    if (const auto spare = m_spares.lower_bound(bytes);
        spare != m_spares.end() && spare->first <= 2 * bytes) {
      return m_spares.extract(spare).mapped();
    }
    if (gpu_memory_now().free / 2 < bytes) release_spares();
    void* const data = gpu::allocate_on_device(bytes);
    m_sizes[data] = bytes;
    return data;
  }

  void do_deallocate(void* data, std::size_t, std::size_t) override {
    m_spares.emplace(m_sizes[data], data);
  }

  void release_spares() {
    for (const auto& [bytes, data] : m_spares) cudaFree(data);
    m_spares.clear();
  }

  std::map<void*, std::size_t> m_sizes;
  std::multimap<std::size_t, void*> m_spares;
};

class async_allocator final : public own_memory {
  void* do_allocate(std::size_t bytes, std::size_t) override {
    void* data = nullptr;
    gpu::check(cudaMallocAsync(&data, bytes, nullptr), "allocating in stream order");
    gpu::check(cudaStreamSynchronize(nullptr), "allocating in stream order");
    return data;
  }
  void do_deallocate(void* data, std::size_t, std::size_t) override {
    cudaFreeAsync(data, nullptr);
  }
};

/// CUDA would grant more than the GPU has, and then page it, or hang.
class managed_allocator final : public own_memory {
 public:
  // Ranks that share a GPU allocate at once, and would each see the same bytes as free.
  explicit managed_allocator(std::size_t ranks_on_gpu)
      : m_share_left(gpu_memory_now().free / ranks_on_gpu) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t) override {
    if (const auto room = std::min(m_share_left, gpu_memory_now().free); bytes > room) {
      throw cannot_finish(formatted(
          "{} of managed memory is refused: only {} of the GPU's is free for this rank",
          format_bytes(static_cast<double>(bytes)), format_bytes(static_cast<double>(room))));
    }
    constexpr const char* doing = "allocating managed memory";
    void* data = nullptr;
    gpu::check(cudaMallocManaged(&data, bytes), doing);
    // Its pages reach the GPU when they are first touched, which should not be timed.
    gpu::check(cudaMemset(data, 0, bytes), doing);
    gpu::check(cudaStreamSynchronize(nullptr), doing);
    m_share_left -= bytes;
    return data;
  }

  void do_deallocate(void* data, std::size_t bytes, std::size_t) override {
    cudaFree(data);
    m_share_left += bytes;
  }

  std::size_t m_share_left;
};
}  // namespace

gpu_memory_state gpu_memory_now() {
  gpu_memory_state state;
  gpu::check(cudaMemGetInfo(&state.free, &state.total), "asking for the free memory");
  return state;
}

std::unique_ptr<std::pmr::memory_resource> make_gpu_allocator(allocator_kind kind,
                                                              std::size_t ranks_on_gpu) {
  if (kind == allocator_kind::pool) return std::make_unique<pool_allocator>();
  if (kind == allocator_kind::async) return std::make_unique<async_allocator>();
  if (kind == allocator_kind::managed) return std::make_unique<managed_allocator>(ranks_on_gpu);
  return std::make_unique<gpu::device_memory>();
}
}  // namespace photofinish::transfer
