#include "ab/likeness.hpp"
#include "review/gather/edits.hpp"
#include "review/orient/orient.hpp"
#include "workspace/program_glob.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr std::size_t most_guesses = 8;

std::string first_changed(const change& reviewed, const strings& globs) {
  const auto matches = reviewed.matching(globs);
  for (const auto& file : reviewed.files) {
    if (matches.contains(file.path) || matches.contains(file.old_path)) return file.path;
  }
  return "";
}

struct guess {
  double score = 0;
  std::string reason;
};
using guesses = std::map<std::string, guess>;

void add_lookalikes(const benchmark_sources& benchmarks, const strings& changed, guesses& into) {
  ab::likeness likeness;
  strings programs;
  for (const auto& path : benchmarks.paths()) {
    if (is_header(path) || !benchmarks.registers_benchmarks(path)) continue;
    likeness.add_suite(fs::path(path).stem(), {programs.emplace_back(path)});
  }
  for (const auto& path : changed) {
    const auto measures = likeness.to(path);
    double best = 0;
    for (const auto& one : measures) best = std::max(best, one.score);
    for (std::size_t index = 0; index < measures.size(); ++index) {
      const auto& [score, is_telling] = measures[index];
      if (!is_telling || score < best * 0.75) continue;
      auto& known = into[programs[index]];
      if (score > known.score) known = {score, "its path resembles " + path};
    }
  }
}

void add_programs_with(change& reviewed, const std::string& path, guesses& into) {
  const auto& benchmarks = reviewed.new_benchmarks();
  const auto programs = benchmarks.programs_with(path);
  // A header that every benchmark includes says little of each. Otherwise this beats any likeness.
  const bool is_common = programs.size() > most_guesses;
  if (programs.empty() || (is_common && !benchmarks.paths().contains(path))) return;
  const double score = is_common ? 1e-3 : 1e6 / programs.size();
  for (const auto& program : programs) {
    const auto of = reviewed.role_of(program);
    // One that includes a header may leave the registering to it.
    const bool is_benchmark =
        benchmarks.registers_benchmarks(program) || (of == role::benchmarks && program != path);
    if (!is_benchmark || of == role::tests || score <= into[program].score) continue;
    into[program] = {score, program == path ? "it changed" : "it includes " + path};
  }
}

std::vector<suite_to_race> benchmark_sources_for(change& reviewed, const strings& changed) {
  guesses found;
  strings of_product;
  for (const auto& path : changed) {
    add_programs_with(reviewed, path, found);
    if (is_product(reviewed.find(path)->role)) of_product.push_back(path);
  }
  add_lookalikes(reviewed.new_benchmarks(), of_product, found);
  std::multimap<double, suite_to_race, std::greater<>> ranked;
  for (const auto& [path, one] : found) ranked.emplace(one.score, suite_to_race{path, one.reason});
  std::vector<suite_to_race> best;
  for (const auto& [score, suite] : ranked) {
    if (best.size() < most_guesses) best.push_back(suite);
  }
  return best;
}

/// Only CMake can tell what they are built from, so those that look related come first.
void add_suites_without_paths(const strings& names, const strings& changed,
                              std::vector<suite_to_race>& into) {
  ab::likeness likeness;
  for (const auto& name : names) likeness.add_suite(name, {});
  std::map<std::size_t, std::string> resembled;
  for (const auto& path : changed) {
    const auto measures = likeness.to(path);
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (measures[index].is_telling) resembled.emplace(index, path);
    }
  }
  for (const auto& [index, path] : resembled)
    into.push_back({names[index], "its name resembles " + path, true});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (resembled.contains(index)) continue;
    into.push_back({names[index], "no paths are set; 'photofinish ab --dry-run' decides", true});
  }
}
}  // namespace

std::vector<suite_to_race> suites_for(change& reviewed) {
  strings changed;
  bool can_change_speed = false;
  for (const auto& file : reviewed.files) {
    if (file.role == role::tests || file.role == role::docs || !changes_code(reviewed, file))
      continue;
    can_change_speed = true;
    if (is_cpp(file.path)) changed.push_back(file.path);
  }
  std::vector<suite_to_race> found;
  strings without_paths;
  for (const auto& suite : reviewed.config.racing.suites) {
    auto globs = suite.paths;
    globs.insert(globs.end(), suite.sources.begin(), suite.sources.end());
    if (const auto path = first_changed(reviewed, globs); !path.empty()) {
      found.push_back({suite.name, path + " is among its paths", true, true,
                       workspace::program_glob::of(suite).has_value()});
    } else if (suite.paths.empty() && can_change_speed) {
      without_paths.push_back(suite.name);
    }
  }
  add_suites_without_paths(without_paths, changed, found);
  if (!changed.empty() && (found.empty() || !without_paths.empty())) {
    std::ranges::move(benchmark_sources_for(reviewed, changed), std::back_inserter(found));
  }
  return found;
}
}  // namespace photofinish::review
