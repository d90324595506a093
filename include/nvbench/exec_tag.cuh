#pragma once

/// What a launcher does, told to `state::exec`. Join tags with `|`.
namespace nvbench::exec_tag {
namespace flag {
inline constexpr unsigned timer = 1;
inline constexpr unsigned sync = 2;
inline constexpr unsigned gpu = 4;
inline constexpr unsigned no_gpu = 8;
inline constexpr unsigned no_batch = 16;
}  // namespace flag

template <unsigned Flags>
struct tags {
  static_assert((Flags & flag::gpu) == 0 || (Flags & flag::no_gpu) == 0,
                "exec_tag::gpu and exec_tag::no_gpu exclude each other");

  template <unsigned Others>
  constexpr tags<Flags | Others> operator|(tags<Others> /*others*/) const {
    return {};
  }
};

/// Cold samples, then a batch.
inline constexpr tags<0> none{};
/// The launcher also takes a timer, and calls its `start()` and `stop()` once each.
inline constexpr tags<flag::timer | flag::no_batch> timer{};
/// The launcher may wait for the GPU.
inline constexpr tags<flag::sync | flag::no_batch> sync{};
/// Cold samples only.
inline constexpr tags<flag::no_batch> no_batch{};
/// Fails the state if the benchmark is CPU-only.
inline constexpr tags<flag::gpu> gpu{};
/// Fails the state unless the benchmark is CPU-only.
inline constexpr tags<flag::no_gpu> no_gpu{};
}  // namespace nvbench::exec_tag
