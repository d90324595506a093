#include "compare/explanation.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace photofinish::compare {
namespace {
using results::gpu_operation;
using results::gpu_operations;
using results::launch_shape;
using results::operation_kind;
using results::per_side;
using strings = std::vector<std::string>;

constexpr std::size_t most_in_summary = 3;
constexpr std::size_t most_values = 3;
constexpr std::size_t longest_label = 60;
// Launches per call are means, whose sums are rounded.
constexpr double least_launches = 1e-6;

double total(const gpu_operations& operations, double gpu_operation::* figure) {
  double sum = 0;
  for (const auto& operation : operations) sum += operation.*figure;
  return sum;
}

double growth(const paired_work& work, double gpu_operation::* figure) {
  return total(work.sides.target, figure) - total(work.sides.base, figure);
}

std::string label_for(const launch_shape& shape) {
  const bool is_kernel = shape.kind == operation_kind::kernel;
  return shortened(is_kernel ? bare_kernel_name(shape.name) : shape.name, longest_label);
}

std::vector<gpu_operations> grouped_by_name(const gpu_operations& operations) {
  std::vector<gpu_operations> groups;
  std::map<std::pair<operation_kind, std::string>, std::size_t> places;
  for (const auto& operation : operations) {
    const auto [place, is_new] =
        places.try_emplace({operation.shape.kind, operation.shape.name}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(operation);
  }
  return groups;
}

/// By the whole name, and what is left by the bare one, since a tuning policy or a library's
/// version is often part of a kernel's name.
std::vector<paired_work> paired(const per_side<gpu_operations>& traces) {
  std::vector<paired_work> pairs;
  for (auto& group : grouped_by_name(traces.base)) {
    pairs.push_back({.label = label_for(group.front().shape), .sides = {.base = group}});
  }
  auto unpaired = grouped_by_name(traces.target);
  for (const bool by_whole_name : {true, false}) {
    for (auto& group : unpaired) {
      if (group.empty()) continue;
      const auto& shape = group.front().shape;
      const auto label = label_for(shape);
      const auto match = std::ranges::find_if(pairs, [&](const paired_work& work) {
        const auto& theirs = work.sides.base.front().shape;
        return work.sides.target.empty() && theirs.kind == shape.kind &&
               (by_whole_name ? theirs.name == shape.name : work.label == label);
      });
      if (match != pairs.end()) match->sides.target.swap(group);
    }
  }
  for (const auto& group : unpaired) {
    if (group.empty()) continue;
    pairs.push_back({.label = label_for(group.front().shape), .sides = {.target = group}});
  }
  std::map<std::string, int> uses;
  for (auto& work : pairs) {
    if (const int use = ++uses[work.label]; use > 1) work.label += formatted(" #{}", use);
  }
  return pairs;
}

std::string times_phrase(double launches) {
  if (std::abs(launches - 1) < least_launches) return "once";
  if (std::abs(launches - 2) < least_launches) return "twice";
  return formatted("{:.6g} times", launches);
}

std::string count_difference(const paired_work& work) {
  const double more = growth(work, &gpu_operation::launches);
  if (std::abs(more) < least_launches) return "";
  if (work.sides.target.empty()) return "no longer launches " + work.label;
  return formatted("launches {} {} {}{}", work.label, times_phrase(std::abs(more)),
                   more > 0 ? "more" : "less", work.sides.base.empty() ? " (new)" : "");
}

/// "grid 1024 to 128 blocks", or nothing if both sides have the same values. A value that is empty
/// is unknown, and then so is the difference.
std::string value_difference(const paired_work& work, const char* what, const char* unit,
                             std::string (*value_of)(const launch_shape&)) {
  per_side<strings> values;
  for (const auto one : results::both_sides) {
    for (const auto& operation : work.sides[one]) {
      const auto value = value_of(operation.shape);
      if (value.empty()) return "";
      if (std::ranges::count(values[one], value) == 0) values[one].push_back(value);
    }
  }
  if (std::ranges::is_permutation(values.base, values.target)) return "";
  const auto listed = [](strings own, const strings& others) {
    if (own.size() > most_values) {
      std::ranges::stable_sort(
          own, {}, [&](const auto& value) { return std::ranges::count(others, value); });
      own.resize(most_values);
      own.emplace_back("…");
    }
    return join(own, "/");
  };
  return formatted("{} {} to {}{}", what, listed(values.base, values.target),
                   listed(values.target, values.base), unit);
}

std::string local_memory_difference(const paired_work& work) {
  auto text = value_difference(work, "local memory", " B a thread", [](const auto& shape) {
    return shape.local_bytes ? std::to_string(*shape.local_bytes) : "";
  });
  const auto& before = work.sides.base.front().shape;
  const auto& after = work.sides.target.front().shape;
  // The driver counts spills and stack as one. Fewer registers make it plain which it is.
  if (text.empty() || after.local_bytes <= before.local_bytes) return text;
  return (after.registers < before.registers ? "spills: " : "spills or stack: ") + text;
}

/// Whether a side launches one of the shapes that they share more often than the other does.
bool differ_in_mix(const paired_work& work) {
  std::map<launch_shape, double> more;
  for (const auto one : results::both_sides) {
    for (auto [shape, launches, seconds] : work.sides[one]) {
      shape.name.clear();
      shape.local_bytes.reset();
      more[shape] += one == results::side::target ? launches : -launches;
    }
  }
  return std::ranges::any_of(
      more, [](const auto& entry) { return std::abs(entry.second) > least_launches; });
}

strings shape_differences(const paired_work& work) {
  using std::to_string;
  strings found{
      local_memory_difference(work),
      value_difference(work, "registers", "", [](const auto& s) { return to_string(s.registers); }),
      value_difference(work, "grid", " blocks",
                       [](const auto& s) { return dimensions_phrase(s.grid); }),
      value_difference(work, "block", " threads",
                       [](const auto& s) { return dimensions_phrase(s.block); }),
      value_difference(work, "static shared memory", " B",
                       [](const auto& s) { return to_string(s.static_shared_bytes); }),
      value_difference(work, "dynamic shared memory", " B",
                       [](const auto& s) { return to_string(s.dynamic_shared_bytes); }),
      value_difference(work, "size", " B", [](const auto& s) { return to_string(s.bytes); })};
  std::erase(found, "");
  if (found.empty() && count_difference(work).empty() && differ_in_mix(work)) {
    found.emplace_back("the same sizes in another mix");
  }
  if (work.sides.base.front().shape.name != work.sides.target.front().shape.name) {
    found.emplace_back("other template arguments, parameters or namespace");
  }
  return found;
}

/// Empty if nothing but its time differs.
std::string differences(const paired_work& work) {
  strings parts{count_difference(work)};
  if (!work.sides.base.empty() && !work.sides.target.empty()) {
    const auto found = shape_differences(work);
    if (!found.empty()) parts.push_back(work.label + ": " + join(found, ", "));
  }
  std::erase(parts, "");
  return join(parts, "; ");
}

std::string time_alone(const std::vector<paired_work>& work) {
  if (work.empty()) return "neither side launches a kernel, a copy or a memset while it is timed";
  const auto& most = work.front();
  auto text = formatted("nothing but time differs; {} moved most, {} to {}", most.label,
                        format_time(total(most.sides.base, &gpu_operation::seconds)),
                        format_time(total(most.sides.target, &gpu_operation::seconds)));
  const auto lacks_local_memory = [](const gpu_operation& operation) {
    return operation.shape.kind == operation_kind::kernel && !operation.shape.local_bytes;
  };
  const bool is_partial = std::ranges::any_of(work, [&](const paired_work& pair) {
    return std::ranges::any_of(pair.sides.base, lacks_local_memory) ||
           std::ranges::any_of(pair.sides.target, lacks_local_memory);
  });
  return is_partial ? text + "; not every kernel's local memory is known" : text;
}
}  // namespace

std::string bare_kernel_name(const std::string& demangled) {
  std::string outside_brackets;
  int depth = 0;
  for (const char letter : demangled) {
    if (letter == '<' || letter == '(' || letter == '[') ++depth;
    if (depth == 0) outside_brackets += letter;
    if (letter == '>' || letter == ')' || letter == ']') depth = std::max(0, depth - 1);
  }
  const auto words = trimmed(outside_brackets);
  const auto bare = words.substr(words.find_last_of(": ") + 1);
  return bare.empty() ? demangled : std::string(bare);
}

std::string dimensions_phrase(const std::array<std::uint32_t, 3>& size) {
  const auto [x, y, z] = size;
  if (z > 1) return formatted("{}×{}×{}", x, y, z);
  return y > 1 ? formatted("{}×{}", x, y) : std::to_string(x);
}

explanation explain(const per_side<gpu_operations>& traces) {
  auto work = paired(traces);
  std::ranges::stable_sort(work, std::greater{}, [](const paired_work& pair) {
    return std::abs(growth(pair, &gpu_operation::seconds));
  });
  explanation result;
  std::vector<paired_work> alike;
  strings parts;
  for (auto& pair : work) {
    const auto text = differences(pair);
    if (!text.empty() && parts.size() < most_in_summary) parts.push_back(text);
    (text.empty() ? alike : result.work).push_back(std::move(pair));
  }
  if (const auto rest = result.work.size() - parts.size(); rest > 0) {
    parts.push_back(formatted("and {} more that differ{}", rest, rest == 1 ? "s" : ""));
  }
  result.summary = parts.empty() ? time_alone(alike) : join(parts, "; ");
  std::ranges::move(alike, std::back_inserter(result.work));
  return result;
}
}  // namespace photofinish::compare
