#pragma once

#include "support/files.hpp"

#include <nvbench/state.cuh>

#include <string>

namespace photofinish::harness {
/// The files of float32 samples that `--jsonbin` puts beside its JSON.
class sidecars {
 public:
  /// Writes the state's latest samples, and adds the summaries that name the files.
  /// Returns why a file could not be written, or nothing.
  std::string write(const fs::path& json_file, nvbench::state& measured) const;

  /// Files are numbered through the whole run, so every state must pass by here.
  void count(const nvbench::state& ended);

 private:
  std::size_t m_time_files = 0;
  std::size_t m_clock_files = 0;
};
}  // namespace photofinish::harness
