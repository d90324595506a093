#include "formats/metrics.hpp"

#include "formats/input.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cctype>

namespace photofinish::formats {
namespace {
using results::direction;

/// " l2 hit rate " for "L2HitRate", and " rows per s " for "rows/s".
std::string words_of(std::string_view name) {
  std::string words = " ";
  unsigned char previous = ' ';
  for (const unsigned char c : name) {
    const bool is_new_word = std::isupper(c) && std::isalnum(previous) && !std::isupper(previous);
    if (is_new_word || !std::isalnum(c)) words += words.ends_with(' ') ? "" : " ";
    if (c == '/') words += "per ";
    if (std::isalnum(c)) words += static_cast<char>(c);
    previous = c;
  }
  return lower_case(words) + " ";
}

bool has_any(const std::string& words, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, ','), [&](const std::string& phrase) {
    return words.find(" " + phrase + " ") != std::string::npos;
  });
}

bool is_per_second(const std::string& words) { return has_any(words, "per second,per sec,per s"); }

direction direction_of(const std::string& words) {
  if (has_any(words, "miss,misses,faults")) return direction::lower;
  if (is_per_second(words) ||
      has_any(words, "throughput,bandwidth,bw,flops,gflops,tflops,hit rate,efficiency,eff")) {
    return direction::higher;
  }
  return has_any(words, "time,latency,bytes,memory,allocs,allocations,cycles,instructions")
             ? direction::lower
             : direction::unknown;
}

std::string unit_of(const std::string& words) {
  if (words.starts_with(" bytes per ") && is_per_second(words)) return "B/s";
  return words.ends_with(" bytes ") ? "B" : "";
}
}  // namespace

results::metric time_metric(std::string name) {
  return {.name = std::move(name), .unit = "s", .better = direction::lower};
}

results::metric item_rate_metric() { return own_metric("item_rate", "item_rate"); }
results::metric byte_rate_metric() { return own_metric("byte_rate", "byte_rate"); }

results::metric peak_memory_metric(bool is_exact) {
  return {.name = "peak_memory", .unit = "B", .better = direction::lower, .is_exact = is_exact};
}

results::metric own_metric(std::string_view name, std::string_view hint) {
  const auto with = [&](std::string unit, direction better) {
    return results::metric{.name = std::string(name), .unit = std::move(unit), .better = better};
  };
  if (hint == "duration") return with("s", direction::lower);
  if (hint == "bytes") return with("B", direction::lower);
  if (hint == "item_rate") return with("elem/s", direction::higher);
  if (hint == "byte_rate") return with("B/s", direction::higher);
  const auto words = words_of(name);
  if (hint == "percentage") return with("ratio", direction_of(words));
  if (hint == "frequency") return with("Hz", direction_of(words));
  return with(unit_of(words), direction_of(words));
}

bool is_rate(const results::metric& metric) {
  return metric.unit.ends_with("/s") || is_per_second(words_of(metric.name));
}

results::metric with_alias(results::metric metric, std::string_view alias) {
  if (!alias.empty() && alias != metric.name) metric.aliases.emplace_back(alias);
  return metric;
}
}  // namespace photofinish::formats
