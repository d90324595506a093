#include "cases.hpp"
#include "pattern.cuh"

#include <thrust/scan.h>

#include <algorithm>
#include <optional>
#include <tuple>

namespace photofinish::bench {
/// A random order of `count` numbers that needs no memory: a bijection on their bits is repeated
/// until it gives one of them.
struct random_order {
  std::uint64_t count;
  std::uint64_t seed;  // 0 for no change

  __device__ std::int64_t operator()(std::uint64_t index) const {
    if (seed == 0) return static_cast<std::int64_t>(index);
    const int half = (65 - __clzll(static_cast<long long>(count))) / 2;
    const std::uint64_t low = (std::uint64_t{1} << half) - 1;
    do {
      for (int round = 0; round < 4; ++round) {
        const auto mixed = (index >> half) ^ scrambled((index & low) + ((seed * 4 + round) << 40));
        index = (index & low) << half | (mixed & low);
      }
    } while (index >= count);
    return static_cast<std::int64_t>(index);
  }
};

/// Each number is kept in both widths, the 32-bit ones after the 64-bit ones.
struct offset_array {
  explicit offset_array(std::int64_t numbers)
      : memory(pooled_bytes(numbers * 12)), count(numbers) {}

  template <typename Offset>
  Offset* as() const {
    return reinterpret_cast<Offset*>(memory.data() + (sizeof(Offset) == 8 ? 0 : count * 8));
  }

  void fill_narrow() const {
    for_each_index(count, [wide = as<std::uint64_t>(), narrow = as<std::uint32_t>()] __device__(
                              std::int64_t index) { narrow[index] = wide[index]; });
  }

  device_buffer<char> memory;
  std::int64_t count;
};

struct batch {
  explicit batch(const batch_shape& wanted)
      : shape(wanted),
        count(std::max<std::int64_t>(2 * shape.items / (shape.smallest + shape.largest), 1)),
        sizes(count),
        sources(count),
        destinations(count) {
    draw_sizes();
    place(sources, shape.is_shuffled ? 1 : 0);
    bytes = place(destinations, shape.is_shuffled ? 2 : 0) * shape.item_bytes;
    from = patterned_bytes(bytes);
    to = pooled_bytes(bytes);
  }

  void draw_sizes() const {
    for_each_index(count,
                   [of = shape, drawn = sizes.as<std::uint64_t>()] __device__(std::int64_t index) {
                     const auto above_smallest = scrambled(~index) % (of.largest - of.smallest + 1);
                     drawn[index] = (of.smallest + above_smallest) * of.item_bytes;
                   });
    sizes.fill_narrow();
  }

  /// Lays the buffers end to end, and returns the items of them all.
  std::int64_t place(const offset_array& places, std::uint64_t seed) const {
    const random_order order{static_cast<std::uint64_t>(count), seed};
    const auto memory = pooled_bytes((count + 1) * 8);
    auto* const starts = reinterpret_cast<std::uint64_t*>(memory.data());
    for_each_index(count, [=, unit = shape.item_bytes, of = sizes.as<std::uint64_t>()] __device__(
                              std::int64_t index) { starts[order(index)] = of[index] / unit; });
    thrust::exclusive_scan(thrust::device, starts, starts + count + 1, starts);
    for_each_index(count, [=, wide = places.as<std::uint64_t>()] __device__(std::int64_t index) {
      wide[index] = starts[order(index)];
    });
    places.fill_narrow();
    std::int64_t items = 0;
    throw_if_failed(cudaMemcpy(&items, starts + count, sizeof items, cudaMemcpyDeviceToHost));
    return items;
  }

  template <typename Offset>
  batch_case<Offset> view() const {
    return {from.data(),
            to.data(),
            sources.as<Offset>(),
            destinations.as<Offset>(),
            sizes.as<Offset>(),
            count,
            static_cast<int>(shape.item_bytes)};
  }

  /// About one checker for every 16 bytes.
  bool was_copied() const {
    const auto checkers = bytes / count / 16 + 1;
    return holds_for_each_index(
        count * checkers, [checkers, all = view<std::uint64_t>()] __device__(std::int64_t index) {
          const auto buffer = index / checkers;
          const auto source = all.source_places[buffer] * all.item_bytes;
          const char* const copy = all.to + all.destination_places[buffer] * all.item_bytes;
          for (std::uint64_t at = index % checkers; at < all.sizes[buffer]; at += checkers) {
            if (copy[at] != pattern_at(source + at)) return false;
          }
          return true;
        });
  }

  batch_shape shape;
  std::int64_t count;
  std::int64_t bytes = 0;
  offset_array sizes;
  offset_array sources;
  offset_array destinations;
  device_buffer<char> from{0, nullptr};
  device_buffer<char> to{0, nullptr};
};

namespace {
std::optional<batch> kept;
}

bool batch_shape::operator==(const batch_shape& other) const {
  const auto fields = [](const batch_shape& of) {
    return std::tie(of.item_bytes, of.items, of.smallest, of.largest, of.is_shuffled);
  };
  return fields(*this) == fields(other);
}

batch_shape batch_shape_of(const nvbench::state& state) {
  const auto items = state.get_int64("items");
  const bool is_one = state.get_int64("largest") == 0;
  const auto largest = is_one ? items - 1 : state.get_int64("largest");
  const auto smallest = largest / 100 * (is_one ? 99 : state.get_int64("smallest"));
  return {state.get_int64("item_bytes"), items, smallest, largest,
          state.get_string("placement") == "shuffled"};
}

template <typename Offset>
batch_case<Offset> kept_batch(const batch_shape& shape) {
  if (!kept || !(kept->shape == shape)) kept.emplace(shape);
  return kept->view<Offset>();
}
template batch_case<std::uint32_t> kept_batch(const batch_shape&);
template batch_case<std::uint64_t> kept_batch(const batch_shape&);

void measure_batch(nvbench::state& state, const primitive& call) {
  if (!kept) throw std::logic_error("no batch is kept");
  const auto& copied = *kept;
  throw_if_failed(cudaMemset(copied.to.data(), 0xAB, copied.bytes));
  state.add_global_memory_reads(copied.bytes);
  state.add_global_memory_writes(copied.bytes);
  measure(state, call, [&] { return copied.was_copied(); });
}
}  // namespace photofinish::bench
