#include "nvcomp_calls.hpp"
#include "tally_counter.hpp"
#include "transfer/library/backends.hpp"

namespace photofinish::transfer::gpu {
namespace {
/// What either direction needs for one call at a time.
struct workspace {
  workspace(const codec& chosen, std::size_t most, std::size_t frames,
            std::pmr::memory_resource& memory, urgency level)
      : settings(chosen),
        most_bytes(most),
        most_chunks(frames * frame::layout(chosen, most).coded_chunks + 1),
        call((level == urgency::compressing ? nvcomp_compression : nvcomp_decompression)(
            chosen, most_chunks)),
        arrays(memory, most_chunks),
        scratch(memory, call.scratch_bytes),
        totals(memory, frames),
        bulk(make_stream(level)) {}

  frame::layout layout_of(const void* frame, const void* raw, std::size_t raw_bytes) const {
    frame::check_arguments(frame, raw_bytes, most_bytes);
    if (reinterpret_cast<std::uintptr_t>(raw) % 8 != 0) {
      throw std::invalid_argument("raw data on a GPU must be aligned to 8 bytes");
    }
    return {settings, raw_bytes};
  }

  /// Gives the framing stream.
  cudaStream_t begin() const {
    check(cudaSetDevice(device), "choosing the GPU");
    totals.queue_reset(framing.get());
    return framing.get();
  }

  /// nvCOMP's work, between what is queued on the framing stream before and after.
  void queue_nvcomp(std::size_t chunks) const {
    if (chunks == 0) return;
    follow(bulk.get(), framing.get());
    call.queue(arrays.view, chunks, scratch.data(), bulk.get());
    follow(framing.get(), bulk.get());
  }

  void follow(cudaStream_t later, cudaStream_t earlier) const {
    check(cudaEventRecord(marker.get(), earlier), "ordering streams");
    check(cudaStreamWaitEvent(later, marker.get()), "ordering streams");
  }

  int device = current_device();
  codec settings;
  std::size_t most_bytes;
  std::size_t most_chunks;
  nvcomp_call call;
  batch_arrays arrays;
  block<> scratch;
  tally_counter totals;
  stream bulk;
  stream framing = make_stream(urgency::framing);
  event marker = make_event();
};

class gpu_encoder final : public encoder {
 public:
  gpu_encoder(const codec& settings, std::size_t most_bytes, std::pmr::memory_resource& memory)
      : m_work(settings, most_bytes, 1, memory, urgency::compressing),
        m_slots(memory, m_work.most_chunks * m_work.call.slot_bytes) {}

  std::size_t encode(const void* raw, std::size_t raw_bytes, void* target) override {
    const auto cut = m_work.layout_of(target, raw, raw_bytes);
    auto* const on = m_work.begin();
    queue_cutting(cut, raw, m_slots.data(), m_work.call.slot_bytes, m_work.arrays.view, on);
    m_work.queue_nvcomp(cut.coded_chunks);
    queue_framing(cut, raw, m_work.arrays.view, target, m_work.totals.get(), on);
    const auto totals = m_work.totals.read(on, "compressing").front();
    if (totals.failures > 0) {
      throw std::runtime_error(std::string("nvCOMP's ") + name(m_work.settings.kind) +
                               " could not compress a chunk");
    }
    return totals.header.frame_bytes;
  }

 private:
  workspace m_work;
  block<> m_slots;
};

class gpu_decoder final : public joint_decoder {
 public:
  gpu_decoder(const codec& settings, std::size_t most_bytes, std::size_t most_frames,
              std::pmr::memory_resource& memory)
      : m_work(settings, most_bytes, most_frames, memory, urgency::decompressing) {}

  void decode_together(std::span<const decoding_order> orders) override {
    std::size_t chunks = 0;
    for (const auto& order : orders) {
      const auto cut = layout_of(order);
      frame::check_size(cut, order.frame_bytes);
      chunks += cut.chunks;
    }
    auto* const on = m_work.begin();
    const auto packed_chunks = inspect(orders, on);
    m_work.queue_nvcomp(packed_chunks);
    queue_failure_count(m_work.arrays.view, packed_chunks, m_work.totals.get(), on);
    for (const auto& order : orders) {
      if (packed_chunks == chunks || order.raw_bytes == 0) continue;
      queue_stored_copies(layout_of(order), order.frame, order.raw, on);
    }
    if (m_work.totals.read(on, "decompressing").front().failures > 0) frame::fail_chunk();
  }

 private:
  frame::layout layout_of(const decoding_order& order) const {
    return m_work.layout_of(order.frame, order.raw, order.raw_bytes);
  }

  /// Checks every frame, and gives the number of chunks that it listed for nvCOMP.
  std::size_t inspect(std::span<const decoding_order> orders, cudaStream_t on) const {
    auto* const totals = m_work.totals.get();
    for (std::size_t at = 0; at < orders.size(); ++at) {
      const auto& order = orders[at];
      queue_inspection(layout_of(order), order.frame, order.frame_bytes, order.raw,
                       m_work.arrays.view, &totals->packed_chunks, totals + at, on);
    }
    const auto found = m_work.totals.read(on, "checking a frame");
    for (std::size_t at = 0; at < orders.size(); ++at) {
      frame::check_header(found[at].header, found[at].checksum, layout_of(orders[at]),
                          orders[at].frame_bytes);
      if (found[at].failures > 0) frame::fail_chunk();
    }
    return found.front().packed_chunks;
  }

  workspace m_work;
};
}  // namespace

std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes,
                                      std::pmr::memory_resource& memory) {
  return std::make_unique<gpu_encoder>(settings, most_bytes, memory);
}

std::unique_ptr<joint_decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                            std::size_t most_frames,
                                            std::pmr::memory_resource& memory) {
  return std::make_unique<gpu_decoder>(settings, most_bytes, most_frames, memory);
}
}  // namespace photofinish::transfer::gpu
