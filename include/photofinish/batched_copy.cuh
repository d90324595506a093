#pragma once
#include <photofinish/batched_copy/dispatch.cuh>

namespace photofinish {
/// Copies many buffers in one call, as `cub::DeviceMemcpy` does.
///
/// `sources`, `destinations` and `bytes` are device-readable sequences of `count` pointers,
/// pointers and sizes; each may be read more than once. Buffers may have any alignment and any mix
/// of sizes, 0 included. Sources may overlap each other, and a destination may overlap nothing. No
/// byte outside a buffer is read or written.
///
/// With a null `temp`, a call only sets `temp_bytes`. Otherwise it queues the work on `stream`, and
/// neither waits nor allocates. It returns CUDA's error, or `cudaErrorInvalidValue` for a negative
/// count or too little scratch.
///
/// `Policies::choose(sm, piece_bytes)` is `constexpr` and gives a `tuning::batched_copy_policy`,
/// which affects speed and never results.
template <typename Policies>
struct DeviceMemcpyWith {
  template <typename Sources, typename Destinations, typename Sizes>
  static cudaError_t Batched(void* temp, std::size_t& temp_bytes, Sources sources,
                             Destinations destinations, Sizes bytes, std::int64_t count,
                             cudaStream_t stream = nullptr) {
    static_assert(std::is_pointer_v<detail::value_of<Sources>> &&
                      std::is_pointer_v<detail::value_of<Destinations>>,
                  "DeviceMemcpy copies between pointers; DeviceCopy takes iterators");
    const detail::batched::byte_batch<Sources, Destinations, Sizes, 1> batch{sources, destinations,
                                                                             bytes};
    return detail::batched::dispatch<Policies>(temp, temp_bytes, batch, count, stream);
  }
};

/// The same for ranges of random-access iterators, as `cub::DeviceCopy`. Sizes count items, which
/// are assigned, and so converted. A source's item may be read more than once.
template <typename Policies>
struct DeviceCopyWith {
  template <typename Sources, typename Destinations, typename Sizes>
  static cudaError_t Batched(void* temp, std::size_t& temp_bytes, Sources sources,
                             Destinations destinations, Sizes items, std::int64_t count,
                             cudaStream_t stream = nullptr) {
    using namespace detail::batched;
    using source = detail::value_of<Sources>;
    using batch = std::conditional_t<
        can_copy_bytes<source, detail::value_of<Destinations>>(),
        byte_batch<Sources, Destinations, Sizes, sizeof(detail::value_of<source>)>,
        item_batch<Sources, Destinations, Sizes>>;
    return dispatch<Policies>(temp, temp_bytes, batch{sources, destinations, items}, count, stream);
  }
};

using DeviceMemcpy = DeviceMemcpyWith<tuning::batched_copy_policies>;
using DeviceCopy = DeviceCopyWith<tuning::batched_copy_policies>;
}  // namespace photofinish
