#include "formats/csv_columns.hpp"

#include "formats/input.hpp"
#include "support/text.hpp"

#include <map>

namespace photofinish::formats {
namespace {
constexpr const char* cold_samples = "nv/cold/sample_size";
constexpr const char* batch_samples = "nv/batch/sample_size";
constexpr const char* cpu_mean = "nv/cold/time/cpu/mean";
constexpr const char* gpu_mean = "nv/cold/time/gpu/mean";
constexpr const char* batch_mean = "nv/batch/time/gpu/mean";
// Stands for every summary that is no figure.
constexpr const char* bookkeeping = "nv/cold/walltime";

/// The tags of NVBench's own summaries, and of ours, by heading.
std::string tag_of(const std::string& heading) {
  static const std::map<std::string_view, const char*> tags{
      {"cpu time (sec)", cpu_mean},
      {"gpu time (sec)", gpu_mean},
      {"batch gpu (sec)", batch_mean},
      {"elem/s (elem/sec)", "nv/cold/bw/item_rate"},
      {"globalmem bw (bytes/sec)", "nv/cold/bw/global/bytes_per_second"},
      {"bwutil", "nv/cold/bw/global/utilization"},
      {"bwpeak", "nv/cold/bw/global/utilization"},
      {"peak memory (bytes)", "photofinish/peak_memory"}};
  if (const auto known = tags.find(heading); known != tags.end()) return known->second;
  for (const char* other : {"noise (sec)", "iqr (sec)", "rel iqr", "walltime (sec)", "clock rate",
                            "clock scaling", "timer floor (sec)"}) {
    if (heading == other) return bookkeeping;
  }
  for (const std::string statistic : {"min", "max", "q1", "median", "q3"}) {
    if (heading == statistic + " cpu time (sec)" || heading == statistic + " gpu time (sec)") {
      return bookkeeping;
    }
  }
  return "";
}

csv_summary summary_of(const std::string& heading) {
  static const std::map<std::string_view, const char*> hints{{" (sec)", "duration"},
                                                             {" (elem/sec)", "item_rate"},
                                                             {" (bytes)", "bytes"},
                                                             {" (bytes/sec)", "byte_rate"}};
  const auto lower = lower_case(heading);
  csv_summary summary{.tag = tag_of(lower), .name = heading};
  for (const auto& [unit, hint] : hints) {
    if (!lower.ends_with(unit)) continue;
    summary.name.resize(heading.size() - unit.size());
    summary.hint = hint;
  }
  for (const char* counter : {"hbwpeak", "loadeff", "storeeff", "l1hitrate", "l2hitrate"}) {
    if (lower == counter) summary.hint = "percentage";
  }
  return summary;
}

/// "Noise" is that of the time before it, and in 2021 "Batch" counts the launches of one.
void tag_by_previous(std::vector<csv_summary>& summaries) {
  std::string previous;
  for (auto& summary : summaries) {
    const auto name = summary.is_evident() ? "" : lower_case(summary.name);
    if (name == "noise" && previous == cpu_mean) summary.tag = "nv/cold/time/cpu/stdev/relative";
    if (name == "noise" && previous == gpu_mean) summary.tag = "nv/cold/time/gpu/stdev/relative";
    if (name == "batch" && previous == batch_mean) summary.tag = batch_samples;
    if (summary.tag != bookkeeping) previous = summary.tag;
  }
}

/// "Samples" counts those of the time after it, or the passes that hardware counters took.
void tag_by_next(std::vector<csv_summary>& summaries) {
  std::string next;
  for (auto column = summaries.size(); column-- > 0;) {
    auto& summary = summaries[column];
    if (!summary.is_evident() && lower_case(summary.name) == "samples") {
      if (next == cpu_mean || next == gpu_mean) summary.tag = cold_samples;
      if (next == batch_mean) summary.tag = batch_samples;
      if (next == cold_samples) summary.tag = bookkeeping;
    }
    if (summary.tag != bookkeeping) next = summary.tag;
  }
}

/// A column "Noise" that follows no time is a user's own only if every time has its noise.
void check_order(const sheet& table, const std::vector<csv_summary>& summaries) {
  std::size_t means = 0;
  std::size_t noises = 0;
  for (const auto& summary : summaries) {
    means += summary.tag == cpu_mean || summary.tag == gpu_mean ? 1 : 0;
    noises += summary.tag.ends_with("/stdev/relative") ? 1 : 0;
  }
  if (means > 0 && noises == means) return;
  for (std::size_t column = 0; column < summaries.size(); ++column) {
    if (summaries[column].is_evident() || lower_case(summaries[column].name) != "noise") continue;
    table.fail(table.header, column,
               "it must follow 'GPU Time (sec)' or 'CPU Time (sec)'; keep the names and the order "
               "of NVBench's columns");
  }
}
}  // namespace

std::vector<csv_summary> summaries_in(const sheet& table) {
  const auto& header = table.header;
  std::vector<csv_summary> summaries;
  summaries.reserve(header.cells.size());
  for (const auto& heading : header.cells) summaries.push_back(summary_of(heading));
  tag_by_previous(summaries);
  tag_by_next(summaries);
  check_order(table, summaries);
  return summaries;
}
}  // namespace photofinish::formats
