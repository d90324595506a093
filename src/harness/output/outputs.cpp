#include "harness/output/outputs.hpp"

#include "harness/isolation/watch.hpp"
#include "harness/output/csv.hpp"
#include "harness/output/markdown.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/process.hpp"
#include "support/wait.hpp"

#include <nvbench/device_manager.cuh>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace photofinish::harness {
namespace {
constexpr const char* log_end = "```\n\n";

bool is_stream(const output& out) {
  return out.destination == "stdout" || out.destination == "stderr";
}

/// A pipe or a device takes its document once, at the end.
bool can_be_rewritten(const output& out) {
  std::error_code error;
  const auto kind = fs::status(out.destination, error).type();
  return !is_stream(out) && !out.destination.starts_with("/dev/fd/") &&
         (kind == fs::file_type::regular || kind == fs::file_type::not_found);
}

void check_writable(const fs::path& file) {
  const auto folder = fs::absolute(file).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && fs::is_directory(file)) error = std::make_error_code(std::errc::is_a_directory);
  if (!error && ::access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) throw bad_input(formatted("cannot write {}: {}", file.string(), error.message()));
}

void settle_destination(output& out) {
  if (out.destination.empty()) throw bad_input("an output needs a file name, stdout or stderr");
  // Opening these by name would truncate a log that the shell appends to.
  if (out.destination == "/dev/stdout") out.destination = "stdout";
  if (out.destination == "/dev/stderr") out.destination = "stderr";
  if (!is_stream(out)) {
    check_writable(out.destination);
    out.destination = fs::absolute(out.destination);  // a benchmark may change directory
  } else if (out.format == output_format::json_with_sidecars) {
    throw bad_input("--jsonbin needs a file, for the samples to go beside");
  }
}
}  // namespace

void outputs::open(const output_choices& choices, std::vector<std::string> args,
                   const nvbench::benchmark_vector& benchmarks) {
  m_args = std::move(args);
  m_benchmarks = &benchmarks;
  m_color = choices.color || environment_variable("NVBENCH_COLOR") == "1";
  m_opened_at = now();
  m_outputs = choices.requested;
  std::map<std::string, output_format> files;
  for (auto& out : m_outputs) {
    settle_destination(out);
    if (is_stream(out)) continue;
    if (files.try_emplace(out.destination, out.format).first->second != out.format &&
        can_be_rewritten(out)) {
      throw bad_input("two outputs would both be written to " + out.destination);
    }
  }
  if (!choices.quiet && std::ranges::count(m_outputs, "stdout", &output::destination) == 0) {
    m_outputs.push_back({.format = output_format::markdown, .destination = "stdout"});
  }
}

void outputs::open_log_only() {
  m_outputs = {{.format = output_format::log_only, .destination = "stdout"}};
}

/// Through stdio, to stay in order with what the benchmarks print.
void outputs::print(const output& out, const std::string& text) const {
  if (is_catching_up()) return;
  std::FILE* const stream = out.destination == "stdout" ? stdout : stderr;
  const bool in_color = m_color && stream == stdout && out.format == output_format::markdown;
  const bool printed =
      std::fputs((in_color ? markdown_in_color(text) : text).c_str(), stream) >= 0 &&
      std::fflush(stream) == 0;
  // Ctrl-C also ends the other programs of a pipeline, and the files are still to be written.
  if (!printed && stop_signal() == 0) throw_errno("cannot write to " + out.destination);
}

void outputs::add_markdown(const std::string& text) {
  m_markdown += text;
  for (const auto& out : m_outputs) {
    if (out.format == output_format::markdown && is_stream(out)) print(out, text);
  }
}

void outputs::print_device_info() {
  add_markdown(markdown_devices(nvbench::device_manager::get().get_used_devices()));
}

void outputs::print_log_preamble() {
  add_markdown("# Log\n\n```\n");
  m_log_is_open = true;
}

void outputs::log(nvbench::log_level level, const std::string& message) {
  const auto line = markdown_log_line(level, message);
  add_markdown(line);
  for (const auto& out : m_outputs) {
    if (out.format == output_format::log_only) print(out, line);
  }
}

void outputs::process_samples(nvbench::state& measured) {
  for (const auto& out : m_outputs) {
    if (out.format != output_format::json_with_sidecars) continue;
    const auto problem = m_sidecars.write(out.destination, measured);
    if (!problem.empty()) log(nvbench::log_level::warn, problem);
  }
}

void outputs::process_ended_state(const nvbench::state& ended) {
  m_sidecars.count(ended);
  // Each save rewrites everything, so thousands of quick states must share theirs.
  const double started = now();
  const bool affordable = m_saving_seconds < 2 + 0.1 * (started - m_opened_at);
  if (m_benchmarks == nullptr || is_catching_up() || !affordable) return;
  for (const auto& out : m_outputs) {
    if (!can_be_rewritten(out)) continue;
    try {
      write_file(out.destination, document(out.format, *m_benchmarks));
    } catch (const std::system_error& error) {
      if (!std::exchange(m_saving_failed, true)) log(nvbench::log_level::warn, error.what());
    }
  }
  m_saving_seconds += now() - started;
}

void outputs::print_log_epilogue() {
  add_markdown(log_end);
  m_log_is_open = false;
}

std::string outputs::document(output_format format, const nvbench::benchmark_vector& benchmarks) {
  if (format == output_format::csv) return csv_results(benchmarks);
  if (format != output_format::markdown) return m_json.text(m_args, benchmarks);
  return m_markdown + (m_log_is_open ? log_end : "") + markdown_results(benchmarks);
}

void outputs::print_benchmark_results(const nvbench::benchmark_vector& benchmarks) {
  m_json = {};  // a custom main may have changed states since they were saved
  // Files first, and all of them: a closed pipe or one full disk must not cost the others.
  std::exception_ptr failure;
  for (const auto& out : m_outputs) {
    try {
      if (!is_stream(out)) write_file(out.destination, document(out.format, benchmarks));
    } catch (const std::system_error&) {
      failure = std::current_exception();
    }
  }
  for (const auto& out : m_outputs) {
    if (!is_stream(out) || out.format == output_format::log_only) continue;
    print(out, out.format == output_format::markdown ? markdown_results(benchmarks)
                                                     : document(out.format, benchmarks));
  }
  if (failure) std::rethrow_exception(failure);
}
}  // namespace photofinish::harness
