#include "harness/output/sidecars.hpp"

#include "support/format.hpp"

#include <algorithm>
#include <bit>

namespace photofinish::harness {
namespace {
static_assert(std::endian::native == std::endian::little);

struct series {
  std::string tag;
  const char* name;
  const char* hint;
  const char* folder_suffix;
  std::size_t number;
};

/// Readers pair each clock with a time.
bool has_clocks(const nvbench::sample_set& samples) {
  return samples.sm_clock.size() == samples.cpu.size();
}

std::size_t sets_with_clocks(const nvbench::state& state) {
  return static_cast<std::size_t>(std::ranges::count_if(state.get_samples(), has_clocks));
}

std::string write_series(const fs::path& json_file, nvbench::state& state, const series& kind,
                         const std::vector<double>& values) {
  auto& added = state.add_summary(kind.tag);
  added.set_string("name", kind.name);
  added.set_string("hint", kind.hint);
  added.set_string("description", "A file of little-endian float32, one for each sample");
  added.set_string("hide", "Not needed in a table.");

  const auto file =
      formatted("{}{}/{}.bin", json_file.filename().string(), kind.folder_suffix, kind.number);
  const std::vector<float> narrowed(values.begin(), values.end());
  try {
    write_file(json_file.parent_path() / file,
               {reinterpret_cast<const char*>(narrowed.data()), narrowed.size() * sizeof(float)});
  } catch (const std::system_error& error) {
    return error.what();
  }
  added.set_string("filename", file);
  added.set_int64("size", std::ssize(values));
  return "";
}
}  // namespace

std::string sidecars::write(const fs::path& json_file, nvbench::state& measured) const {
  const auto& samples = measured.get_samples().back();
  auto problem = write_series(json_file, measured,
                              {.tag = formatted("nv/json/bin:nv/{}/sample_times",
                                                samples.gpu.empty() ? "cpu_only" : "cold"),
                               .name = "Sample Times File",
                               .hint = "file/sample_times",
                               .folder_suffix = "-bin",
                               .number = m_time_files + measured.get_samples().size() - 1},
                              samples.times());
  if (!problem.empty() || !has_clocks(samples)) return problem;
  return write_series(json_file, measured,
                      {.tag = "nv/json/freqs-bin:nv/cold/sample_freqs",
                       .name = "Sample Frequencies File",
                       .hint = "file/sample_freqs",
                       .folder_suffix = "-freqs-bin",
                       .number = m_clock_files + sets_with_clocks(measured) - 1},
                      samples.sm_clock);
}

void sidecars::count(const nvbench::state& ended) {
  m_time_files += ended.get_samples().size();
  m_clock_files += sets_with_clocks(ended);
}
}  // namespace photofinish::harness
