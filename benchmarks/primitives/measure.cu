#include "measure.hpp"
#include "pattern.cuh"

namespace photofinish::bench {
device_buffer<char> pooled_bytes(std::int64_t bytes) {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept = UINT64_MAX;
  throw_if_failed(cudaGetDevice(&device));
  throw_if_failed(cudaDeviceGetMemPool(&pool, device));
  throw_if_failed(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  return {static_cast<std::size_t>(bytes), nullptr};
}

device_buffer<char> patterned_bytes(std::int64_t bytes) {
  const auto words = (bytes + 7) / 8;
  auto memory = pooled_bytes(words * 8);
  for_each_index(words, [data = reinterpret_cast<std::uint64_t*>(memory.data())] __device__(
                            std::int64_t index) { data[index] = scrambled(index); });
  return memory;
}

device_buffer<char> spoiled_bytes(std::int64_t bytes) {
  auto memory = pooled_bytes(bytes);
  throw_if_failed(cudaMemset(memory.data(), 0xAB, bytes));
  return memory;
}

void measure(nvbench::state& state, const primitive& call, std::function<bool()> is_right) {
  std::size_t temp_bytes = 0;
  throw_if_failed(call(nullptr, temp_bytes, nullptr));
  const auto temp = pooled_bytes(static_cast<std::int64_t>(temp_bytes));
  throw_if_failed(cudaDeviceSynchronize());
  state.check_output(std::move(is_right));
  state.exec(nvbench::exec_tag::no_batch, [&](nvbench::launch& launch) {
    throw_if_failed(call(temp.data(), temp_bytes, launch.get_stream()));
  });
}

void measure_plain_copy(nvbench::state& state, std::int64_t bytes) {
  const auto from = patterned_bytes(bytes);
  const auto to = spoiled_bytes(bytes);
  const auto copy = [&](void* temp, std::size_t& temp_bytes, cudaStream_t stream) {
    temp_bytes = 1;
    if (temp == nullptr) return cudaSuccess;
    return cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, stream);
  };
  const auto was_copied = [copied = to.data()] __device__(std::int64_t index) {
    return copied[index] == pattern_at(index);
  };
  state.add_global_memory_reads(bytes);
  state.add_global_memory_writes(bytes);
  measure(state, copy, [&] { return holds_for_each_index(bytes, was_copied); });
}
}  // namespace photofinish::bench
