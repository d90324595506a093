#include "harness/output/outputs.hpp"

#include "harness/output/csv.hpp"
#include "harness/output/json.hpp"
#include "harness/output/markdown.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"

#include <nvbench/device_manager.cuh>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace photofinish::harness {
namespace {
bool is_stream(const output& out) {
  return out.destination == "stdout" || out.destination == "stderr";
}

/// Through stdio, to stay in order with what the benchmarks print.
void print(const output& out, const std::string& text) {
  std::FILE* const stream = out.destination == "stdout" ? stdout : stderr;
  if (std::fputs(text.c_str(), stream) < 0 || std::fflush(stream) != 0) {
    throw_errno("cannot write to " + out.destination);
  }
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
}  // namespace

void outputs::open(const output_choices& choices, std::vector<std::string> args) {
  m_args = std::move(args);
  m_outputs = choices.requested;
  for (const auto& out : m_outputs) {
    if (out.destination.empty()) throw bad_input("an output needs a file name, stdout or stderr");
    if (!is_stream(out)) check_writable(out.destination);
  }
  if (!choices.quiet && std::ranges::count(m_outputs, "stdout", &output::destination) == 0) {
    m_outputs.push_back({.format = output_format::markdown, .destination = "stdout"});
  }
}

void outputs::open_log_only() {
  m_outputs = {{.format = output_format::log_only, .destination = "stdout"}};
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

void outputs::print_log_preamble() { add_markdown("# Log\n\n```\n"); }

void outputs::log(nvbench::log_level level, const std::string& message) {
  const auto line = markdown_log_line(level, message);
  add_markdown(line);
  for (const auto& out : m_outputs) {
    if (out.format == output_format::log_only) print(out, line);
  }
}

void outputs::print_log_epilogue() { add_markdown("```\n\n"); }

void outputs::print_benchmark_results(const nvbench::benchmark_vector& benchmarks) {
  const auto tables = markdown_results(benchmarks);
  const auto document = [&](output_format format) {
    if (format == output_format::json) return json_results(m_args, benchmarks);
    return format == output_format::csv ? csv_results(benchmarks) : m_markdown + tables;
  };
  // Files first: a closed pipe must not cost them.
  for (const auto& out : m_outputs) {
    if (!is_stream(out)) write_file(out.destination, document(out.format));
  }
  for (const auto& out : m_outputs) {
    if (!is_stream(out) || out.format == output_format::log_only) continue;
    print(out, out.format == output_format::markdown ? tables : document(out.format));
  }
}
}  // namespace photofinish::harness
