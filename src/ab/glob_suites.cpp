#include "ab/glob_suites.hpp"

#include "support/format.hpp"
#include "workspace/program_glob.hpp"

#include <algorithm>
#include <set>

namespace photofinish::ab {
namespace {
using results::side;
using workspace::cmake_model;
using workspace::program_glob;
using workspace::side_folder;
using workspace::suite_config;

fs::path stem_on(const side_folder& one, const program_glob& glob) {
  return one.executable_of({.executable = glob.stem()});
}

/// Keeps one suite to a program, and one to a name. A pull request's own suites come last, and so
/// take neither from another.
class expansion {
 public:
  explicit expansion(const suite_list& taken) {
    for (const auto& suite : taken) {
      if (!suite.is_proposed) reserve(suite);
    }
  }

  void keep(suite_config suite) {
    while (suite.is_proposed && m_names.contains(suite.name)) suite.name.insert(0, "added/");
    reserve(suite);
    m_suites.push_back(std::move(suite));
  }

  /// Null if the program has a suite already.
  suite_config* add_match(suite_config suite, const program_glob& glob, const fs::path& path) {
    suite.glob_name = suite.name;
    suite.executable = glob.stem() / path;
    if (m_programs.contains(fs::path(suite.executable).lexically_normal())) return nullptr;
    suite.name = path.filename();
    if (m_names.contains(suite.name)) suite.name = suite.glob_name + "/" + path.string();
    keep(suite);
    return &m_suites.back();
  }

  const suite_list& suites() const { return m_suites; }

 private:
  void reserve(const suite_config& suite) {
    if (program_glob::of(suite)) return;
    m_names.insert(suite.name);
    m_programs.insert(fs::path(suite.executable).lexically_normal());
  }

  suite_list m_suites;
  std::set<std::string> m_names;
  std::set<fs::path> m_programs;
};

std::set<fs::path> known_to_cmake(const side_folder& one, const program_glob& glob) {
  std::set<fs::path> paths;
  if (const auto model = cmake_model::of(one.build_folder())) {
    for (const auto& [path, maker] : glob.targets_in(stem_on(one, glob), *model)) {
      paths.insert(path);
    }
  }
  return paths;
}

std::vector<fs::path> built_on(const side_folder& one, const program_glob& glob) {
  auto paths = glob.programs_in(stem_on(one, glob));
  // A build folder keeps the programs of earlier commits.
  if (const auto known = known_to_cmake(one, glob); !known.empty()) {
    std::erase_if(paths, [&](const fs::path& path) { return !known.contains(path); });
  }
  return paths;
}
}  // namespace

suite_list expanded_by_cmake(const suite_list& suites, const side_folder& target,
                             const cmake_model& model) {
  expansion expanded(suites);
  for (const auto& suite : suites) {
    const auto glob = program_glob::of(suite);
    if (!glob || model.maker_of(target.executable_of(suite)) != nullptr) {
      expanded.keep(suite);
      continue;
    }
    const auto matches = glob->targets_in(stem_on(target, *glob), model);
    if (matches.empty()) expanded.keep(suite);
    for (const auto& [path, maker] : matches) {
      if (auto* match = expanded.add_match(suite, *glob, path)) {
        match->targets.insert(match->targets.begin(), maker->name);
      }
    }
  }
  return expanded.suites();
}

suite_list expanded_from_files(const suite_list& suites, const suite_list& configured,
                               const builds& places) {
  const auto& target = places.of(side::target);
  expansion expanded(configured);
  for (const auto& suite : suites) {
    const auto glob = program_glob::of(suite);
    if (!glob || fs::exists(target.executable_of(suite))) {
      expanded.keep(suite);
      continue;
    }
    const auto on_target = built_on(target, *glob);
    if (on_target.empty()) {
      throw cannot_finish(formatted("suite {}: the target's build made no program that matches {}",
                                    suite.name, target.executable_of(suite).string()));
    }
    for (const auto& path : on_target) expanded.add_match(suite, *glob, path);
    for (const auto& path : built_on(places.of(side::base), *glob)) {
      if (auto* match = expanded.add_match(suite, *glob, path)) match->is_only_on_base = true;
    }
  }
  return expanded.suites();
}

std::vector<std::string> dropped_by_target(const suite_config& suite, const builds& places) {
  std::vector<std::string> names;
  const auto glob = program_glob::of(suite);
  if (!glob) return names;
  const auto kept = known_to_cmake(places.of(side::target), *glob);
  for (const auto& path : known_to_cmake(places.of(side::base), *glob)) {
    if (!kept.contains(path)) names.push_back(path.filename());
  }
  return names;
}
}  // namespace photofinish::ab
