#pragma once

#include <nvbench/benchmark_base.cuh>

#include <cstddef>
#include <optional>
#include <vector>

namespace photofinish::harness {
inline constexpr std::size_t most_states = 1'000'000;

/// The states of a benchmark on one device, in order: types outermost with the last type axis
/// fastest, then values with the first value axis fastest. Zipped axes move with the fastest of
/// them.
class grid {
 public:
  /// @throws bad_input if the axes' names or zips are at fault.
  explicit grid(const nvbench::benchmark_base& benchmark);

  /// Beyond `most_states` the filters are not tried, and a count that would overflow comes out as
  /// the largest size_t.
  std::size_t size() const { return m_accepted ? m_accepted->size() : m_unfiltered_size; }

  /// @throws bad_input if the benchmark has more states than that.
  void require_room(std::size_t room) const;

  nvbench::state state_at(std::size_t position, std::optional<nvbench::device_info> device) const;

 private:
  nvbench::state unfiltered_at(std::size_t position,
                               std::optional<nvbench::device_info> device) const;

  const nvbench::benchmark_base* m_benchmark;
  std::vector<std::vector<std::size_t>> m_dimensions;  // the axes of each, fastest first
  std::size_t m_unfiltered_size = 1;
  std::optional<std::vector<std::size_t>> m_accepted;
};
}  // namespace photofinish::harness
