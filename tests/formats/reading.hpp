#pragma once

#include "expectations.hpp"
#include "formats/read.hpp"

#include <sys/mman.h>

namespace photofinish::formats {
inline const fs::path fixtures = OWN_RESULTS;

inline std::string fixture_text(const char* name) { return read_file(fixtures / name, 1 << 20); }

inline results::result_file read_results(const fs::path& path, samples wanted = samples::load) {
  return std::get<results::result_file>(read(path, wanted));
}

/// A regular file that needs no cleaning up.
struct memory_file {
  explicit memory_file(std::string_view content) { write_all(file.get(), content, path); }

  descriptor file{::memfd_create("results", 0)};
  std::string path = "/dev/fd/" + std::to_string(file.get());
};

inline results::result_file read_text(std::string_view text) {
  return read_results(memory_file(text).path);
}

inline testing::AssertionResult is_refused(std::string_view text, const std::string& words) {
  return throws_saying<bad_input>(words, [&] { read(memory_file(text).path, samples::load); });
}

/// With the first `from` replaced.
inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// "copy N=8 @0: gpu_time=2±0.5/3 Rows=7", or "copy N=8: skipped (why)".
inline std::string line_of(const results::result_file& file, const results::state_run& state) {
  std::ostringstream line;
  line << describe(state.id);
  if (state.id.device) line << " @" << *state.id.device;
  line << ":";
  if (state.ending.status != results::state_status::measured) {
    line << " " << name(state.ending.status) << " (" << state.ending.reason << ")";
  }
  for (const auto& figure : state.figures) {
    line << " " << file.metrics.at(figure.metric).name << "=" << figure.value;
    if (figure.deviation) line << "±" << *figure.deviation;
    if (figure.samples > 0) line << "/" << figure.samples;
  }
  return line.str();
}

using lines = std::vector<std::string>;

inline lines lines_of(const results::result_file& file) {
  lines all;
  for (const auto& state : file.states) all.push_back(line_of(file, state));
  return all;
}

/// "peak_memory B lower exact"
inline lines metrics_of(const results::result_file& file) {
  lines all;
  for (const auto& metric : file.metrics) {
    all.push_back(metric.name + " " + metric.unit + " " + name(metric.better) +
                  (metric.is_exact ? " exact" : ""));
  }
  return all;
}

inline std::vector<results::round_samples> one_block(std::vector<double> seconds) {
  return {results::round_samples{std::move(seconds)}};
}
}  // namespace photofinish::formats
