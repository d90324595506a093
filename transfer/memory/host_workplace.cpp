#include "transfer/library/frame.hpp"
#include "transfer/memory/host_memory.hpp"
#include "transfer/memory/workplace.hpp"

#include <cstring>

namespace photofinish::transfer {
namespace {
class on_host final : public workplace {
  processor on() const override { return processor::cpu; }
  std::pmr::memory_resource& memory() override { return host_memory(); }

  void copy(std::span<const copy_order> orders) override {
    for (const auto& [to, from, bytes] : orders) std::memcpy(to, from, bytes);
  }

  void fill(void* data, std::size_t bytes, int value) override { std::memset(data, value, bytes); }

  std::uint64_t checksum(const void* data, std::size_t bytes) override {
    return frame::checksum(data, bytes);
  }
};
}  // namespace

std::unique_ptr<workplace> host_workplace() { return std::make_unique<on_host>(); }
}  // namespace photofinish::transfer
