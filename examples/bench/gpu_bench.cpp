// Six kernels at four sizes. Each benchmark checks its kernel's output before timing it.
#include "common.hpp"
#include "device_array.hpp"
#include "kernels.hpp"

#include <nvbench/nvbench.cuh>

#include <algorithm>
#include <cmath>

namespace {
using example::device_array;
using example::test_value;

std::size_t items_of(const nvbench::state& state) {
  return static_cast<std::size_t>(state.get_int64("items"));
}

struct test_data : device_array<float> {
  explicit test_data(std::size_t count) : device_array(count) {
    example::fill_with_test_values(data(), count, nullptr);
  }
};

/// Looks at the start, the middle and the end, which keeps the set-up short.
template <typename T, typename Expected>
void check(const device_array<T>& out, std::size_t count, Expected expected) {
  const auto window = std::min<std::size_t>(count, 512);
  for (const auto first : {std::size_t{0}, (count - window) / 2, count - window}) {
    const auto values = out.read(first, window);
    for (std::size_t i = 0; i < window; ++i) {
      const double wanted = expected(first + i);
      if (!(std::abs(values[i] - wanted) <= 1e-5 * wanted)) {
        throw std::runtime_error("wrong output at index " + std::to_string(first + i));
      }
    }
  }
}

/// The sum of `weight(value)` over the test data.
template <typename Weight>
double total_over(std::size_t count, Weight weight) {
  double total = 0;
  for (std::size_t i = 0; i < example::period; ++i) {
    const std::size_t repeats = (count + example::period - 1 - i) / example::period;
    total += static_cast<double>(repeats) * weight(test_value(i));
  }
  return total;
}

/// `floats_per_item` is how many it reads and writes.
template <typename Launch>
void measure(nvbench::state& state, std::size_t count, int floats_per_item, Launch run) {
  state.add_element_count(count);
  state.add_global_memory_reads<float>(count * floats_per_item);
  state.exec([&](nvbench::launch& launch) { run(launch.get_stream()); });
}

void copy(nvbench::state& state) {
  const auto count = items_of(state);
  const test_data in(count);
  const device_array<float> out(count);
  const auto run = [&](cudaStream_t stream) {
    example::copy(in.data(), out.data(), count, stream);
  };
  run(nullptr);
  check(out, count, test_value);
  measure(state, count, 2, run);
}

void saxpy(nvbench::state& state) {
  const auto count = items_of(state);
  const test_data x(count);
  const test_data y(count);
  const auto run = [&](cudaStream_t stream) {
    example::saxpy(2, x.data(), y.data(), count, stream);
  };
  run(nullptr);
  check(y, count, [](std::size_t i) { return 3 * test_value(i); });
  measure(state, count, 3, run);
}

void sum(nvbench::state& state) {
  const auto count = items_of(state);
  const test_data in(count);
  const device_array<double> total(1);
  const auto run = [&](cudaStream_t stream) {
    example::sum(in.data(), total.data(), count, stream);
  };
  run(nullptr);
  check(total, 1,
        [&](std::size_t) { return total_over(count, [](float value) { return value; }); });
  measure(state, count, 1, run);
}

void histogram(nvbench::state& state) {
  const auto count = items_of(state);
  const test_data in(count);
  const device_array<unsigned> bins(example::histogram_bins);
  const auto run = [&](cudaStream_t stream) {
    example::histogram(in.data(), bins.data(), count, stream);
  };
  run(nullptr);
  check(bins, example::histogram_bins, [&](std::size_t bin) {
    return total_over(count, [&](float value) {
      return static_cast<std::size_t>(value * example::histogram_bins) == bin;
    });
  });
  measure(state, count, 1, run);
}

void series(nvbench::state& state) {
  const auto count = items_of(state);
  const test_data in(count);
  const device_array<float> out(count);
  const auto run = [&](cudaStream_t stream) {
    example::series(in.data(), out.data(), count, stream);
  };
  run(nullptr);
  check(out, count, [](std::size_t i) { return 1 / (1 - test_value(i)); });
  measure(state, count, 2, run);
}

void transpose(nvbench::state& state) {
  constexpr int rows = 1024;
  const auto columns = static_cast<int>(std::max<std::size_t>(1, items_of(state) / rows));
  const auto count = std::size_t{rows} * columns;
  const test_data in(count);
  const device_array<float> out(count);
  const auto run = [&](cudaStream_t stream) {
    example::transpose(in.data(), out.data(), rows, columns, stream);
  };
  run(nullptr);
  check(out, count, [&](std::size_t i) { return test_value(i % rows * columns + i / rows); });
  measure(state, count, 2, run);
}

std::vector<nvbench::int64_t> sizes() { return {12, 20, 25, 27}; }
}  // namespace

NVBENCH_BENCH(copy).add_int64_power_of_two_axis("items", sizes());
NVBENCH_BENCH(saxpy).add_int64_power_of_two_axis("items", sizes());
NVBENCH_BENCH(sum).add_int64_power_of_two_axis("items", sizes());
NVBENCH_BENCH(histogram).add_int64_power_of_two_axis("items", sizes());
NVBENCH_BENCH(series).add_int64_power_of_two_axis("items", sizes());
NVBENCH_BENCH(transpose).add_int64_power_of_two_axis("items", sizes());
