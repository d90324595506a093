#include "setup/benchmark_switches.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

namespace photofinish::setup {
namespace {
using word_set = std::set<std::string>;

const word_set& benchmark_words() {
  static const word_set words{"bench",           "benches",    "benchmark",  "benchmarking",
                              "benchmarks",      "microbench", "nvbench",    "microbenchmark",
                              "microbenchmarks", "perf_test",  "perf_tests", "performance_tests"};
  return words;
}

/// What the option must be for its subject to be built. Nothing if it is about something else:
/// BENCHMARK_ENABLE_LTO, or USE_SYSTEM_BENCHMARK.
std::optional<bool> value_that_builds(const std::string& option, const word_set& subjects) {
  static const word_set verbs{"build", "enable", "enabled"};
  static const word_set denials{"disable", "no", "skip", "without"};
  static const word_set other_matters{"bundled", "download", "external", "fetch",   "install",
                                      "only",    "run",      "system",   "vendored"};
  auto words = split(lower_case(option), '_');
  while (words.size() > 1 && verbs.contains(words.back())) words.pop_back();
  const auto has_any = [&](const word_set& set) {
    return std::ranges::any_of(words, [&](const auto& word) { return set.contains(word); });
  };
  const auto name = "_" + join(words, "_");
  const bool is_about_it =
      std::ranges::any_of(subjects, [&](const auto& word) { return name.ends_with("_" + word); });
  if (!is_about_it || has_any(other_matters)) return std::nullopt;
  return !has_any(denials);
}

definitions switches(const workspace::cmake_cache& cache, const word_set& subjects, bool builds) {
  definitions changes;
  for (const auto& [name, entry] : cache.entries) {
    const auto value = entry.type == "BOOL" ? value_that_builds(name, subjects) : std::nullopt;
    if (!value) continue;
    const bool wanted = *value == builds;
    if (is_on(entry.value) != wanted) changes[name] = wanted ? "ON" : "OFF";
  }
  return changes;
}

/// Words, brackets and quoted text, without the comments.
std::vector<std::string> tokens_of(std::string_view script) {
  std::vector<std::string> tokens;
  for (std::size_t at = 0; at < script.size();) {
    const char first = script[at];
    auto end = std::max(script.find_first_of(" \t\r\n()\"#", at), at + 1);
    if (first == '#') end = script.find('\n', at);
    if (first == '"') {
      while (end < script.size() && script[end] != '"') end += script[end] == '\\' ? 2 : 1;
      ++end;
    }
    if (first != '#' && std::isspace(static_cast<unsigned char>(first)) == 0) {
      tokens.emplace_back(script.substr(at, end - at));
    }
    at = end;
  }
  return tokens;
}

/// The arguments of each call to one of these commands.
std::vector<std::vector<std::string>> calls_in(std::string_view script, const word_set& commands) {
  std::vector<std::vector<std::string>> calls;
  const auto tokens = tokens_of(script);
  for (auto token = tokens.begin(); tokens.end() - token > 2; ++token) {
    if (!commands.contains(lower_case(*token)) || token[1] != "(" || token[2] == ")") continue;
    calls.emplace_back(token + 2, std::find(token + 2, tokens.end(), ")"));
  }
  return calls;
}

bool is_option_name(const std::string& word) {
  return std::ranges::all_of(word, is_name_character) && word != lower_case(word);
}
}  // namespace

bool is_on(const std::string& value) {
  static const word_set off{"", "0", "false", "ignore", "n", "no", "notfound", "off"};
  return !off.contains(lower_case(value)) && !value.ends_with("-NOTFOUND");
}

definitions options_declared_in(std::string_view script) {
  definitions defaults;
  for (const auto& arguments : calls_in(script, {"option"})) {
    defaults[arguments[0]] = arguments.size() > 2 ? arguments[2] : "OFF";
  }
  return defaults;
}

definitions benchmark_switches_in(std::string_view script) {
  definitions settings;
  const auto consider = [&](const std::string& name) {
    const auto value = value_that_builds(name, benchmark_words());
    if (value && is_option_name(name)) settings[name] = *value ? "ON" : "OFF";
  };
  for (const auto& arguments : calls_in(script, {"if"})) std::ranges::for_each(arguments, consider);
  // One that the script works out for itself is no option.
  for (const auto& arguments : calls_in(script, {"set"})) settings.erase(arguments[0]);
  for (const auto& [name, value] : options_declared_in(script)) consider(name);
  return settings;
}

definitions switches_for_benchmarks(const workspace::cmake_cache& cache) {
  return switches(cache, benchmark_words(), true);
}

definitions switches_for_tests(const workspace::cmake_cache& cache) {
  return switches(cache, {"test", "testing", "tests", "developer_mode"}, true);
}

definitions switches_against_extras(const workspace::cmake_cache& cache) {
  auto changes = switches(
      cache, {"doc", "docs", "documentation", "examples", "samples", "test", "testing", "tests"},
      false);
  std::erase_if(changes, [](const auto& change) {
    return value_that_builds(change.first, benchmark_words()).has_value();
  });
  return changes;
}
}  // namespace photofinish::setup
