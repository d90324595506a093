#include "nvcomp_calls.hpp"
#include "tally_counter.hpp"
#include "transfer/library/backends.hpp"

namespace photofinish::transfer::gpu {
namespace {
/// What either direction needs for one call at a time.
struct workspace {
  workspace(const codec& chosen, std::size_t most, std::pmr::memory_resource& memory, urgency level)
      : settings(chosen),
        most_bytes(most),
        most_chunks(frame::layout(chosen, most).coded_chunks + 1),
        call((level == urgency::compressing ? nvcomp_compression : nvcomp_decompression)(
            chosen, most_chunks)),
        arrays(memory, most_chunks),
        scratch(memory, call.scratch_bytes),
        totals(memory),
        bulk(make_stream(level)) {}

  frame::layout begin(const void* frame, const void* raw, std::size_t raw_bytes) const {
    frame::check_arguments(frame, raw_bytes, most_bytes);
    if (reinterpret_cast<std::uintptr_t>(raw) % 8 != 0) {
      throw std::invalid_argument("raw data on a GPU must be aligned to 8 bytes");
    }
    check(cudaSetDevice(device), "choosing the GPU");
    totals.queue_reset(framing.get());
    return {settings, raw_bytes};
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
      : m_work(settings, most_bytes, memory, urgency::compressing),
        m_slots(memory, m_work.most_chunks * m_work.call.slot_bytes) {}

  std::size_t encode(const void* raw, std::size_t raw_bytes, void* target) override {
    const auto cut = m_work.begin(target, raw, raw_bytes);
    auto* const on = m_work.framing.get();
    queue_cutting(cut, raw, m_slots.data(), m_work.call.slot_bytes, m_work.arrays.view, on);
    m_work.queue_nvcomp(cut.coded_chunks);
    queue_framing(cut, raw, m_work.arrays.view, target, m_work.totals.get(), on);
    const auto totals = m_work.totals.read(on, "compressing");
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

class gpu_decoder final : public decoder {
 public:
  gpu_decoder(const codec& settings, std::size_t most_bytes, std::pmr::memory_resource& memory)
      : m_work(settings, most_bytes, memory, urgency::decompressing) {}

  void decode(const void* source, std::size_t frame_bytes, void* raw,
              std::size_t raw_bytes) override {
    const auto cut = m_work.begin(source, raw, raw_bytes);
    frame::check_size(cut, frame_bytes);
    auto* const on = m_work.framing.get();
    queue_inspection(cut, source, frame_bytes, raw, m_work.arrays.view, m_work.totals.get(), on);
    const auto found = m_work.totals.read(on, "checking a frame");
    frame::check_header(found.header, found.checksum, cut, frame_bytes);
    if (found.failures > 0) frame::fail_chunk();

    m_work.queue_nvcomp(found.packed_chunks);
    queue_completion(cut, source, raw, m_work.arrays.view, found.packed_chunks, m_work.totals.get(),
                     on);
    if (m_work.totals.read(on, "decompressing").failures > 0) frame::fail_chunk();
  }

 private:
  workspace m_work;
};
}  // namespace

std::unique_ptr<encoder> make_encoder(const codec& settings, std::size_t most_bytes,
                                      std::pmr::memory_resource& memory) {
  return std::make_unique<gpu_encoder>(settings, most_bytes, memory);
}

std::unique_ptr<decoder> make_decoder(const codec& settings, std::size_t most_bytes,
                                      std::pmr::memory_resource& memory) {
  return std::make_unique<gpu_decoder>(settings, most_bytes, memory);
}
}  // namespace photofinish::transfer::gpu
