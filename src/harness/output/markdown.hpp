#pragma once

#include <nvbench/printer_base.cuh>

#include <string>
#include <vector>

/// The sections of NVBench's Markdown output.
namespace photofinish::harness {
std::string markdown_devices(const std::vector<nvbench::device_info>& devices);
std::string markdown_log_line(nvbench::log_level level, const std::string& message);
std::string markdown_results(const nvbench::benchmark_vector& benchmarks);

/// The same text with its headings and its log's labels coloured for a terminal.
std::string markdown_in_color(const std::string& text);

/// What `--list` prints.
std::string markdown_listing(const nvbench::benchmark_vector& benchmarks);
}  // namespace photofinish::harness
