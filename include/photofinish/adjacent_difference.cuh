#pragma once
#include <photofinish/adjacent_difference/dispatch.cuh>

#include <cuda/std/functional>

namespace photofinish {
/// Differences of neighbouring items, called as `cub::DeviceAdjacentDifference` is.
///
/// The current item is always the first operand of `op`, and the item that has no neighbour is
/// copied: {3, 10, 4} gives {3, 7, -6} to the left and {-7, 6, 4} to the right. In place, every
/// operand is still an original value. A copy's two ranges may not overlap.
///
/// With a null `temp`, a call only sets `temp_bytes`. Otherwise it queues the work on `stream`, and
/// neither waits nor allocates. It returns CUDA's error, or `cudaErrorInvalidValue` for a negative
/// count or too little scratch.
///
/// Iterators are random-access, and an input may be read twice. Items are default-constructible
/// and copyable. `Policies::choose(sm, item_bytes)` is `constexpr` and gives a
/// `tuning::difference_policy`, which affects speed and never results.
template <typename Policies>
struct DeviceAdjacentDifferenceWith {
  /// `out[i] = op(in[i], in[i - 1])`
  template <typename Input, typename Output, typename Op = cuda::std::minus<>,
            typename Count = std::uint32_t>
  static cudaError_t SubtractLeftCopy(void* temp, std::size_t& temp_bytes, Input in, Output out,
                                      Count count, Op op = {}, cudaStream_t stream = nullptr) {
    return subtract<neighbour::left, false>(temp, temp_bytes, in, out, count, op, stream);
  }

  /// `out[i] = op(in[i], in[i + 1])`
  template <typename Input, typename Output, typename Op = cuda::std::minus<>,
            typename Count = std::uint32_t>
  static cudaError_t SubtractRightCopy(void* temp, std::size_t& temp_bytes, Input in, Output out,
                                       Count count, Op op = {}, cudaStream_t stream = nullptr) {
    return subtract<neighbour::right, false>(temp, temp_bytes, in, out, count, op, stream);
  }

  template <typename Items, typename Op = cuda::std::minus<>, typename Count = std::uint32_t>
  static cudaError_t SubtractLeft(void* temp, std::size_t& temp_bytes, Items items, Count count,
                                  Op op = {}, cudaStream_t stream = nullptr) {
    return subtract<neighbour::left, true>(temp, temp_bytes, items, items, count, op, stream);
  }

  template <typename Items, typename Op = cuda::std::minus<>, typename Count = std::uint32_t>
  static cudaError_t SubtractRight(void* temp, std::size_t& temp_bytes, Items items, Count count,
                                   Op op = {}, cudaStream_t stream = nullptr) {
    return subtract<neighbour::right, true>(temp, temp_bytes, items, items, count, op, stream);
  }

 private:
  using neighbour = detail::difference::neighbour;

  template <neighbour Side, bool IsInPlace, typename Input, typename Output, typename Op>
  static cudaError_t subtract(void* temp, std::size_t& temp_bytes, Input in, Output out,
                              std::int64_t count, Op op, cudaStream_t stream) {
    return detail::difference::dispatch<Policies, Side, IsInPlace>(
        temp, temp_bytes, detail::unwrapped(in), detail::unwrapped(out), count, op, stream);
  }
};

using DeviceAdjacentDifference = DeviceAdjacentDifferenceWith<tuning::difference_policies>;
}  // namespace photofinish
