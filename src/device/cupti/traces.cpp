#include "device/cupti.hpp"
#include "device/cupti/launched_functions.hpp"
#include "device/cupti/library.hpp"
#include "device/runtime.hpp"
#include "device/timing_kernels.hpp"

#include <cupti_activity.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

namespace photofinish::device {
namespace {
struct interval {
  std::uint64_t start;
  std::uint64_t end;
  results::launch_shape shape;
  std::uint32_t correlation;
};

struct memory_event {
  std::uint64_t time;
  std::uint64_t address;
  std::uint64_t bytes;  // 0 for a release
};

struct activity {
  std::vector<interval> work;
  std::vector<memory_event> memory;
};

// CUPTI's callbacks take no context, and may come from its own thread.
std::mutex delivery;
activity delivered;

results::launch_shape shape_of(const CUpti_ActivityKernel9& kernel) {
  const auto count = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return {.name = kernel.name == nullptr ? "unnamed" : kernel.name,
          .grid = {count(kernel.gridX), count(kernel.gridY), count(kernel.gridZ)},
          .block = {count(kernel.blockX), count(kernel.blockY), count(kernel.blockZ)},
          .registers = kernel.registersPerThread,
          .static_shared_bytes = count(kernel.staticSharedMemory),
          .dynamic_shared_bytes = count(kernel.dynamicSharedMemory)};
}

results::launch_shape shape_of(const CUpti_ActivityMemcpy5& copy) {
  const char* name = "copy";
  if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) name = "copy host to device";
  if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH) name = "copy device to host";
  if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD) name = "copy device to device";
  return {.kind = results::operation_kind::copy, .name = name, .bytes = copy.bytes};
}

results::launch_shape shape_of(const CUpti_ActivityMemset4& set) {
  return {.kind = results::operation_kind::memset, .name = "memset", .bytes = set.bytes};
}

// Newer records only add fields to these, which every supported toolkit declares.
void keep(const CUpti_Activity* record) {
  const auto keep_interval = [](const auto* timed) {
    // A record that lacks its times still counts as a launch.
    delivered.work.push_back({.start = timed->start,
                              .end = std::max(timed->start, timed->end),
                              .shape = shape_of(*timed),
                              .correlation = timed->correlationId});
  };
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    if (kernel->name == nullptr || std::strstr(kernel->name, bracketing_kernel_mark) == nullptr) {
      keep_interval(kernel);
    }
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    keep_interval(reinterpret_cast<const CUpti_ActivityMemcpy5*>(record));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    keep_interval(reinterpret_cast<const CUpti_ActivityMemset4*>(record));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMORY2) {
    const auto& memory = *reinterpret_cast<const CUpti_ActivityMemory3*>(record);
    const bool on_device = memory.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_DEVICE ||
                           memory.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_ARRAY ||
                           memory.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_MANAGED;
    const bool frees = memory.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE;
    if (on_device) {
      delivered.memory.push_back({memory.timestamp, memory.address, frees ? 0 : memory.bytes});
    }
  }
}

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 1U << 16U;
  *buffer = new std::uint8_t[*size];
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*size*/, std::size_t filled) {
  const auto next = PHOTOFINISH_CUPTI(cuptiActivityGetNextRecord);
  const std::scoped_lock lock(delivery);
  for (CUpti_Activity* record = nullptr; next(buffer, filled, &record) == CUPTI_SUCCESS;) {
    keep(record);
  }
  delete[] buffer;
}

activity take_activity() {
  PHOTOFINISH_CUPTI_CALL(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::scoped_lock lock(delivery);
  return std::exchange(delivered, {});
}

/// Has CUPTI record one kind of activity.
class recording {
 public:
  explicit recording(CUpti_ActivityKind kind) : m_kind(kind) {
    try {
      PHOTOFINISH_CUPTI_CALL(cuptiActivityRegisterCallbacks, lend_buffer, take_buffer);
      take_activity();
      PHOTOFINISH_CUPTI_CALL(cuptiActivityEnable, kind);
    } catch (const std::runtime_error& error) {
      throw unavailable(error.what());
    }
  }
  recording(const recording&) = delete;
  recording& operator=(const recording&) = delete;
  ~recording() { m_disable(m_kind); }

 private:
  CUpti_ActivityKind m_kind;
  decltype(&cuptiActivityDisable) m_disable = PHOTOFINISH_CUPTI(cuptiActivityDisable);
};

class cupti_work_trace final : public work_trace {
  double take_busy_seconds() override {
    auto work = take_activity().work;
    std::ranges::sort(work, {}, &interval::start);
    std::uint64_t nanoseconds = 0;
    std::uint64_t covered_until = 0;
    for (const auto& [start, end, shape, correlation] : work) {
      if (end > covered_until) nanoseconds += end - std::max(start, covered_until);
      covered_until = std::max(covered_until, end);
    }
    return static_cast<double>(nanoseconds) / 1e9;
  }

  recording m_kernels{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  recording m_copies{CUPTI_ACTIVITY_KIND_MEMCPY};
  recording m_memsets{CUPTI_ACTIVITY_KIND_MEMSET};
};

class cupti_launch_trace final : public launch_trace {
  results::gpu_operations take_launches() override {
    auto work = take_activity().work;
    std::ranges::stable_sort(work, {}, &interval::start);
    results::gpu_operations launches;
    for (auto& [start, end, shape, correlation] : work) {
      if (shape.kind == results::operation_kind::kernel) {
        shape.local_bytes = m_functions.local_bytes(correlation, shape.name);
      }
      launches.push_back(
          {.shape = std::move(shape), .seconds = static_cast<double>(end - start) / 1e9});
    }
    return launches;
  }

  cupti::launched_functions m_functions;
  cupti_work_trace m_recordings;
};

class cupti_memory_trace final : public memory_trace {
  std::size_t peak_bytes() override {
    auto events = take_activity().memory;
    std::ranges::stable_sort(events, {}, &memory_event::time);
    for (const auto& event : events) {
      m_held += event.bytes - std::exchange(m_sizes[event.address], event.bytes);
      m_peak = std::max(m_peak, m_held);
    }
    return m_peak;
  }

  recording m_allocations{CUPTI_ACTIVITY_KIND_MEMORY2};
  std::map<std::uint64_t, std::size_t> m_sizes;
  std::size_t m_held = 0;
  std::size_t m_peak = 0;
};
}  // namespace

std::unique_ptr<work_trace> trace_work() { return std::make_unique<cupti_work_trace>(); }
std::unique_ptr<launch_trace> trace_launches() { return std::make_unique<cupti_launch_trace>(); }
std::unique_ptr<memory_trace> trace_memory() { return std::make_unique<cupti_memory_trace>(); }
}  // namespace photofinish::device
