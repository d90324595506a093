#include "host_ops.hpp"

#include <nvbench/nvbench.cuh>

#include <cmath>

namespace {
namespace host = example::host;

void checksum(nvbench::state& state) {
  const auto in = host::test_values(state.get_int64("items"));
  state.add_element_count(in.size());
  state.exec([&](nvbench::launch&) {
    if (host::checksum(in) == 0) throw std::runtime_error("checksum is wrong");
  });
}

void series(nvbench::state& state) {
  const auto in = host::test_values(state.get_int64("items"));
  auto out = in;
  host::series(in, out);
  if (std::abs(out.back() * (1 - in.back()) - 1) > 1e-4)
    throw std::runtime_error("series is wrong");

  state.add_element_count(in.size());
  state.exec([&](nvbench::launch&) { host::series(in, out); });
}

void transpose(nvbench::state& state) {
  const auto side = static_cast<std::size_t>(state.get_int64("side"));
  const auto in = host::test_values(side * side);
  std::vector<float> out(in.size());
  host::transpose(in, out, side);
  if (out[side] != in[1] || out[2] != in[2 * side]) throw std::runtime_error("transpose is wrong");

  state.add_element_count(in.size());
  state.exec([&](nvbench::launch&) { host::transpose(in, out, side); });
}
}  // namespace

NVBENCH_BENCH(checksum).set_is_cpu_only(true).add_int64_power_of_two_axis("items", {14, 17});
NVBENCH_BENCH(series).set_is_cpu_only(true).add_int64_axis("items", {256, 1024});
NVBENCH_BENCH(transpose).set_is_cpu_only(true).add_int64_axis("side", {256, 512});
