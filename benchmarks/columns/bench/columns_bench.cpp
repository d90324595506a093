#include "columns.hpp"

#include <nvbench/nvbench.cuh>

#include <random>

namespace {
/// Takes half of the GPU's free memory, and hands it out from the start for each state.
struct pool {
  pool() {
    std::size_t free = 0;
    std::size_t total = 0;
    NVBENCH_CUDA_CALL(cudaMemGetInfo(&free, &total));
    NVBENCH_CUDA_CALL(cudaMalloc(reinterpret_cast<void**>(&memory), free / 2));
  }
  pool(const pool&) = delete;
  pool& operator=(const pool&) = delete;
  ~pool() { cudaFree(memory); }

  static inline std::uint32_t* memory = nullptr;
};

template <columns::operation Kind>
void measure(nvbench::state& state) {
  const auto rows = static_cast<std::size_t>(state.get_int64("rows"));
  const auto steps = static_cast<int>(state.get_int64("steps"));
  std::vector<std::uint32_t> input(rows);
  std::minstd_rand random(static_cast<unsigned>(rows));
  for (auto& value : input) value = static_cast<std::uint32_t>(random());
  auto* const in = pool::memory;
  auto* const out = in + rows;
  NVBENCH_CUDA_CALL(cudaMemcpy(in, input.data(), rows * sizeof *in, cudaMemcpyDefault));

  columns::apply(Kind, steps, in, out, rows, nullptr);
  for (const auto row : {std::size_t{0}, rows / 2, rows - 1}) {
    std::uint32_t result = 0;
    NVBENCH_CUDA_CALL(cudaMemcpy(&result, out + row, sizeof result, cudaMemcpyDefault));
    for (int i = 0; i < steps; ++i) input[row] = step(Kind, input[row]);
    if (result != input[row])
      throw std::runtime_error("wrong output in row " + std::to_string(row));
  }

  state.add_element_count(rows);
  state.exec(nvbench::exec_tag::sync, [&](nvbench::launch& launch) {
    columns::apply(Kind, steps, in, out, rows, launch.get_stream());
  });
}

void hash(nvbench::state& state) { measure<columns::operation::hash>(state); }
void count_digits(nvbench::state& state) { measure<columns::operation::count_digits>(state); }
void collatz(nvbench::state& state) { measure<columns::operation::collatz>(state); }
}  // namespace

#define COLUMNS_BENCH(name)                                        \
  NVBENCH_BENCH(name)                                              \
      .add_int64_power_of_two_axis("rows", nvbench::range(16, 23)) \
      .add_int64_axis("steps", {256, 2048})

COLUMNS_BENCH(hash);
COLUMNS_BENCH(count_digits);
COLUMNS_BENCH(collatz);

#undef NVBENCH_MAIN_INITIALIZE_CUSTOM_POST
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv) const pool whole_run;
NVBENCH_MAIN
