#include "tuner/search/selection.hpp"

#include "suites/stock/selection.hpp"
#include "support/axis_spec.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace photofinish::tuner {
namespace {
bool is_axis_flag(const std::string& word) { return word == "-a" || word == "--axis"; }
bool is_benchmark_flag(const std::string& word) { return word == "-b" || word == "--benchmark"; }

/// As NVBench reads them: what comes before the first `-b` holds for every benchmark.
struct argument_parts {
  explicit argument_parts(const strings& words) {
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (!scoped.empty() || is_benchmark_flag(words[at])) {
        scoped.push_back(words[at]);
      } else if (is_axis_flag(words[at]) && at + 1 < words.size()) {
        axes.insert(axes.end(), {"-a", words[++at]});
        axis_names.insert(axis_spec::parse(words[at]).name);
      } else {
        others.push_back(words[at]);
      }
    }
  }

  strings others;
  strings axes;
  strings scoped;
  std::set<std::string> axis_names;
};

strings without_axes(const strings& words, const std::set<std::string>& names) {
  strings kept;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_axis_flag(words[at]) && at + 1 < words.size() &&
        names.contains(axis_spec::parse(words[at + 1]).name)) {
      ++at;
    } else {
      kept.push_back(words[at]);
    }
  }
  return kept;
}
}  // namespace

strings overridden(const strings& arguments, const strings& changes) {
  const argument_parts old(arguments);
  const argument_parts fresh(changes);
  auto words = fresh.others.empty() ? old.others : fresh.others;
  for (const auto& part :
       {without_axes(old.axes, fresh.axis_names), fresh.axes,
        fresh.scoped.empty() ? without_axes(old.scoped, fresh.axis_names) : fresh.scoped}) {
    words.insert(words.end(), part.begin(), part.end());
  }
  return words;
}

strings beyond_selection(const strings& arguments) {
  auto kept = suites::without_selection(arguments);
  std::erase_if(kept, [](const auto& word) { return word.starts_with("--benchmark_filter="); });
  return kept;
}

std::vector<std::int64_t> sizes_among(std::vector<std::int64_t> seen) {
  std::ranges::sort(seen);
  const auto least = static_cast<double>(seen.front());
  const auto most = static_cast<double>(seen.back());
  std::set<std::int64_t> sizes;
  for (const double size : {0.7 * least, 0.83 * std::sqrt(least * most), 0.77 * most}) {
    const auto odd = std::llround(size) | 1;
    if (size >= 2 && !std::ranges::binary_search(seen, odd)) sizes.insert(odd);
  }
  return {sizes.begin(), sizes.end()};
}
}  // namespace photofinish::tuner
