#pragma once

#include <photofinish/transfer/codec.hpp>

#include <array>
#include <optional>
#include <span>

namespace photofinish::transfer {
enum class allocator_kind { cuda, pool, async, managed };
inline constexpr std::array allocator_names{"cuda", "pool", "async", "managed"};

struct gpu_facts {
  std::string name;
  int index = 0;
  std::string pci_address;
  std::uint64_t memory_bytes = 0;
};

struct gpu_usage {
  std::uint64_t used_bytes = 0;                   // by every process
  std::optional<std::uint64_t> cupti_peak_bytes;  // of this one, libraries included
};

struct copy_order {
  void* to;
  const void* from;
  std::size_t bytes;
};

/// Where a rank keeps its data: the host, or a GPU. Every call returns when its work is done.
class workplace {
 public:
  virtual ~workplace() = default;

  virtual processor on() const = 0;
  virtual std::pmr::memory_resource& memory() = 0;

  /// From here or from the host, to here.
  virtual void copy(std::span<const copy_order> orders) = 0;
  virtual void fill(void* data, std::size_t bytes, int value) = 0;
  virtual std::uint64_t checksum(const void* data, std::size_t bytes) = 0;

  virtual std::optional<gpu_usage> usage() { return std::nullopt; }
};

std::unique_ptr<workplace> host_workplace();

struct gpu_choice {
  std::optional<gpu_facts> gpu;
  std::string why_none;
};

/// Makes one of this host's GPUs current, in turn by `local_rank`, and starts it.
gpu_choice choose_gpu(int local_rank);

struct gpu_request {
  allocator_kind allocator = allocator_kind::pool;
  std::size_t ranks_on_gpu = 1;
  bool traces_with_cupti = false;
};

/// On the GPU that was chosen.
std::unique_ptr<workplace> gpu_workplace(const gpu_request& request);
}  // namespace photofinish::transfer
