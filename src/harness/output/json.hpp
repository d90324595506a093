#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <map>
#include <string>
#include <vector>

namespace photofinish::harness {
/// NVBench's JSON format 1.0.0. A run is saved many times, so a state's text is made only once.
class json_results {
 public:
  std::string text(const std::vector<std::string>& args,
                   const nvbench::benchmark_vector& benchmarks);

 private:
  struct progress {
    std::size_t expected = 0;
    std::vector<std::string> states;
  };
  std::map<const nvbench::benchmark_base*, progress> m_benchmarks;
};

/// What `--jsonlist-benches` and `--jsonlist-devices` print.
std::string json_listing(const nvbench::benchmark_vector& benchmarks);
std::string json_device_listing();
}  // namespace photofinish::harness
