#include "runtime.hpp"

#include <photofinish/transfer/channel.hpp>

#include <array>

namespace photofinish::transfer {
namespace {
/// One direction's messages. Each takes two steps, a copy and the inner channel, in either order.
struct staging_ring {
  struct slot {
    gpu::pinned_memory host{nullptr, cudaFreeHost};
    gpu::event copied = gpu::make_event();
    void* on_device = nullptr;
    std::size_t bytes = 0;
  };

  slot& operator[](std::size_t message) { return slots[message % slots.size()]; }

  void queue_copy(slot& which, void* to, const void* from) const {
    gpu::check(cudaMemcpyAsync(to, from, which.bytes, cudaMemcpyDefault, copies.get()), doing);
    gpu::check(cudaEventRecord(which.copied.get(), copies.get()), doing);
  }

  bool is_copied(std::size_t message) {
    const auto status = cudaEventQuery((*this)[message].copied.get());
    if (status != cudaErrorNotReady) gpu::check(status, doing);
    return status == cudaSuccess;
  }

  static constexpr const char* doing = "copying through pinned memory";
  std::array<slot, channel::window> slots;
  gpu::stream copies = gpu::make_stream(gpu::urgency::framing);
  std::size_t started = 0;
  std::size_t halfway = 0;
  std::size_t finished = 0;
};

class pinned_channel final : public channel {
 public:
  explicit pinned_channel(channel& inner) : m_inner(&inner) {}

  void reserve(std::size_t bytes) override {
    m_inner->reserve(bytes);
    if (bytes <= m_reserved) return;
    for (auto* ring : {&m_out, &m_in}) {
      for (auto& slot : ring->slots) slot.host = gpu::allocate_pinned(bytes);
    }
    m_reserved = bytes;
  }

  void start_send(const void* data, std::size_t bytes) override {
    auto& slot = claim(m_out, bytes);
    m_out.queue_copy(slot, slot.host.get(), data);
  }

  bool finish_send() override {
    for (; m_out.halfway < m_out.started && m_out.is_copied(m_out.halfway); ++m_out.halfway) {
      m_inner->start_send(m_out[m_out.halfway].host.get(), m_out[m_out.halfway].bytes);
    }
    if (m_out.finished == m_out.halfway || !m_inner->finish_send()) return false;
    ++m_out.finished;
    return true;
  }

  void start_receive(void* data, std::size_t capacity) override {
    auto& slot = claim(m_in, capacity);
    slot.on_device = data;
    m_inner->start_receive(slot.host.get(), capacity);
  }

  std::optional<std::size_t> finish_receive() override {
    if (const auto bytes = m_in.halfway < m_in.started ? m_inner->finish_receive() : std::nullopt) {
      auto& slot = m_in[m_in.halfway++];
      slot.bytes = *bytes;
      m_in.queue_copy(slot, slot.on_device, slot.host.get());
    }
    if (m_in.finished == m_in.halfway || !m_in.is_copied(m_in.finished)) return std::nullopt;
    return m_in[m_in.finished++].bytes;
  }

 private:
  staging_ring::slot& claim(staging_ring& ring, std::size_t bytes) const {
    if (bytes > m_reserved) throw std::logic_error("a message is larger than was reserved");
    auto& slot = ring[ring.started++];
    slot.bytes = bytes;
    return slot;
  }

  channel* m_inner;
  std::size_t m_reserved = 0;
  staging_ring m_out;
  staging_ring m_in;
};
}  // namespace

std::unique_ptr<channel> through_pinned_memory(channel& inner) {
  return std::make_unique<pinned_channel>(inner);
}
}  // namespace photofinish::transfer
