#include "sort_case.hpp"

#include "pattern.cuh"

#include <thrust/binary_search.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace photofinish::bench {
using widest = unsigned __int128;

/// Numbers of 1 to 16 bytes; or of none, which are all 0.
struct number_array {
  void* data;
  int bytes;

  template <typename Use>
  __device__ void visit(Use use) const {
    if (bytes == 1) use(static_cast<std::uint8_t*>(data));
    if (bytes == 2) use(static_cast<std::uint16_t*>(data));
    if (bytes == 4) use(static_cast<std::uint32_t*>(data));
    if (bytes == 8) use(static_cast<std::uint64_t*>(data));
    if (bytes == 16) use(static_cast<widest*>(data));
  }
  __device__ widest operator[](std::int64_t index) const {
    widest number = 0;
    visit([&](const auto* numbers) { number = numbers[index]; });
    return number;
  }
  __device__ void set(std::int64_t index, widest number) const {
    visit([&](auto* numbers) { numbers[index] = number; });
  }
};

struct sort_items {
  number_array keys;
  number_array values;

  __device__ std::uint64_t fingerprint(std::int64_t index, std::uint64_t segment) const {
    std::uint64_t mixed = scrambled(segment);
    for (const widest number : {keys[index], values[index]}) {
      mixed = scrambled(scrambled(mixed + std::uint64_t(number)) + std::uint64_t(number >> 64));
    }
    return mixed;
  }
};

__device__ widest place_in_order(widest key, const sort_shape& shape) {
  const widest sign = widest{1} << (8 * shape.key_bytes - 1);
  if (!shape.is_float || key < sign) return key ^ sign;
  return key == sign ? sign : key ^ (sign + (sign - 1));
}

struct sort_input {
  explicit sort_input(const sort_shape& wanted) : shape(wanted) {
    draw_items();
    draw_offsets();
  }

  sort_items items_in(const device_buffer<char>& memory) const {
    return {{memory.data(), shape.key_bytes}, {memory.data() + values_place, shape.value_bytes}};
  }
  std::int64_t* wide_offsets() const { return reinterpret_cast<std::int64_t*>(wide.data()); }
  std::int32_t* narrow_offsets() const { return reinterpret_cast<std::int32_t*>(narrow.data()); }

  /// Values rise with their index, so that they show whether a sort is stable.
  void draw_items() const {
    for_each_index(shape.items, [items = items_in(in), of = shape] __device__(std::int64_t index) {
      widest key = ~widest{0};
      for (int draw = 0; draw < of.draws; ++draw) {
        const auto low = scrambled(0x9e3779b97f4a7c15 * (index * 8 + draw + 1));
        key &= widest{scrambled(low)} << 64 | low;
      }
      items.keys.set(index, key);
      const bool holds_index = of.value_bytes >= 4;
      items.values.set(index, holds_index ? index : (index << 8 * of.value_bytes) / of.items);
    });
  }

  /// Sizes are drawn, summed, and scaled so that the segments end with the items.
  void draw_offsets() const {
    const auto segments = shape.segments();
    const auto largest = shape.largest_uniform_segment;
    const auto sums = wide_offsets();
    for_each_index(segments + 1, [=] __device__(std::int64_t index) {
      const auto draw = scrambled(~index);
      const double uniform = static_cast<double>((draw >> 11) + 1) * 0x1p-53;
      sums[index] = largest == 0 ? static_cast<std::int64_t>(0x1p16 * pow(uniform, -1 / 1.5))
                                 : largest - static_cast<std::int64_t>(draw % (largest / 2 + 1));
    });
    thrust::exclusive_scan(thrust::device, sums, sums + segments + 1, sums);
    std::int64_t total = 0;
    throw_if_failed(cudaMemcpy(&total, sums + segments, sizeof total, cudaMemcpyDeviceToHost));
    for_each_index(segments + 1, [=, items = shape.items,
                                  narrowed = narrow_offsets()] __device__(std::int64_t index) {
      // Scaling would take uniform sizes out of their range, so their last segments are cut.
      sums[index] = largest == 0 ? static_cast<std::int64_t>(widest(sums[index]) * items / total)
                                 : min(sums[index], items);
      narrowed[index] = static_cast<std::int32_t>(sums[index]);
    });
  }

  /// Each segment is to hold the items that it did, with keys and then values rising.
  bool output_is_right() const {
    const auto faults = [before = items_in(in), after = items_in(out), offsets = wide_offsets(),
                         segments = shape.segments(),
                         of = shape] __device__(std::int64_t index) -> std::uint64_t {
      const auto* end = thrust::upper_bound(thrust::seq, offsets, offsets + segments + 1, index);
      const auto segment = end - offsets;
      if (segment > segments) return 0;
      const auto changes = after.fingerprint(index, segment) - before.fingerprint(index, segment);
      if (index + 1 == *end) return changes;
      const auto key = place_in_order(after.keys[index], of);
      const auto next = place_in_order(after.keys[index + 1], of);
      const bool rises = key == next ? after.values[index] <= after.values[index + 1] : key < next;
      return changes + (rises ? 0 : 1);
    };
    throw_if_failed(cudaDeviceSynchronize());
    const thrust::counting_iterator<std::int64_t> first(0);
    return thrust::transform_reduce(thrust::device, first, first + shape.items,
                                    cuda::proclaim_return_type<std::uint64_t>(faults),
                                    std::uint64_t{0}, cuda::std::plus<>()) == 0;
  }

  sort_shape shape;
  std::int64_t values_place = (shape.items * shape.key_bytes + 255) / 256 * 256;
  std::int64_t bytes = values_place + shape.items * shape.value_bytes;
  device_buffer<char> in = pooled_bytes(bytes);
  device_buffer<char> out = pooled_bytes(bytes);
  device_buffer<char> wide = pooled_bytes((shape.segments() + 1) * 8);
  device_buffer<char> narrow = pooled_bytes((shape.segments() + 1) * 4);
};

namespace {
/// Never destroyed, since CUDA may have shut down by then.
std::optional<sort_input>& kept() {
  static auto* const input = new std::optional<sort_input>;
  return *input;
}

void note_scratch(nvbench::state& state, const std::string& form, const primitive& call) {
  std::size_t bytes = 0;
  throw_if_failed(call(nullptr, bytes, nullptr));
  auto& summary = state.add_summary("scratch/" + form);
  summary.set_int64("value", static_cast<std::int64_t>(bytes));
  summary.set_string("hide", "the report compares them");
}
}  // namespace

std::int64_t sort_shape::segments() const {
  if (largest_uniform_segment > 0) return items * 4 / (3 * largest_uniform_segment);
  return std::max<std::int64_t>(power_law_segments, 1);
}

bool sort_shape::operator==(const sort_shape& other) const {
  const auto fields = [](const sort_shape& of) {
    return std::tie(of.items, of.key_bytes, of.is_float, of.value_bytes, of.draws,
                    of.power_law_segments, of.largest_uniform_segment);
  };
  return fields(*this) == fields(other);
}

sort_shape sort_shape_of(const nvbench::state& state) {
  static const std::map<std::string, int> key_bytes = {{"int8", 1},  {"int16", 2},   {"int32", 4},
                                                       {"int64", 8}, {"int128", 16}, {"float", 4},
                                                       {"double", 8}};
  static const std::map<std::string, int> draws = {{"1.000", 1}, {"0.544", 3}, {"0.201", 5}};
  const auto& key = state.get_string("key");
  return {state.get_int64("items"),
          key_bytes.at(key),
          key == "float" || key == "double",
          static_cast<int>(state.get_int64_or_default("value_bytes", 0)),
          draws.at(state.get_string("entropy")),
          state.get_int64_or_default("segments", 0),
          state.get_int64_or_default("largest", 0)};
}

sort_case kept_sort(const sort_shape& shape) {
  auto& slot = kept();
  const auto& input = slot && slot->shape == shape ? *slot : slot.emplace(shape);
  throw_if_failed(cudaMemset(input.out.data(), 0xAB, input.bytes));
  const auto in = input.items_in(input.in);
  const auto out = input.items_in(input.out);
  return {in.keys.data, out.keys.data,    in.values.data,         out.values.data,
          shape.items,  shape.segments(), input.narrow_offsets(), input.wide_offsets()};
}

void measure_sort(nvbench::state& state, const primitive& call, const primitive& overwriting) {
  note_scratch(state, "copying", call);
  note_scratch(state, "overwriting", overwriting);
  state.add_element_count(state.get_int64("items"));
  measure(state, call, [] {
    const auto& input = kept();
    return input && input->output_is_right();
  });
}
}  // namespace photofinish::bench
