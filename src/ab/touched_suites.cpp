#include "ab/touched_suites.hpp"

#include "ab/ranking.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/program_glob.hpp"

#include <algorithm>
#include <memory>

namespace photofinish::ab {
namespace {
using workspace::cmake_model;
using workspace::side_folder;
using workspace::suite_config;

/// Asks git once for all the suites of a glob.
class changed_files {
 public:
  changed_files(const change& raced, const side_folder& target)
      : m_commits(raced.commits), m_store(&target.checkout()) {}

  bool include_any(const std::vector<std::string>& globs) {
    if (globs.empty()) return false;
    const auto [answer, is_new] = m_answers.try_emplace(globs);
    if (is_new) answer->second = m_store->differs_under(globs, m_commits.base, m_commits.target);
    return answer->second;
  }

 private:
  results::per_side<std::string> m_commits;
  const repo::checkout* m_store;
  std::map<std::vector<std::string>, bool> m_answers;
};

const workspace::cmake_target* maker_of(const suite_config& suite, const side_folder& target,
                                        const cmake_model& model) {
  return suite.executable.empty() ? nullptr : model.maker_of(target.executable_of(suite));
}

/// Nothing unless CMake knows all that the suite is built from.
std::optional<candidate> as_candidate(const suite_config& suite, const side_folder& target,
                                      const cmake_model& model, const change_reach& reached) {
  target_list named;
  for (const auto& name : suite.targets) named.push_back(model.find(name));
  const auto* maker = maker_of(suite, target, model);
  const auto own = maker != nullptr ? target_list{maker} : named;
  const bool stands_for_many = maker == nullptr && workspace::program_glob::of(suite);
  if (own.empty() || stands_for_many || std::ranges::count(named, nullptr) > 0) return std::nullopt;

  candidate known{
      .name = suite.name, .sources = reached.sources_of(own), .reached = reached.of(own, named)};
  // A custom target can build anything from anything.
  if (known.sources.empty() && maker == nullptr) return std::nullopt;
  return known;
}

/// A small project compiles the code under test into the benchmark too.
std::vector<std::string> benchmark_code_among(std::vector<std::string> sources) {
  const auto is_other = [](const std::string& source) {
    const auto path = lower_case(source);
    return path.find("bench") == std::string::npos && path.find("perf") == std::string::npos;
  };
  if (!std::ranges::all_of(sources, is_other)) std::erase_if(sources, is_other);
  return sources;
}

void leave_out(suite_choice& chosen, const std::vector<std::string>& names, const char* why,
               const char* remedy = "") {
  if (names.empty()) return;
  chosen.left_out.insert(chosen.left_out.end(), names.begin(), names.end());
  chosen.notes.push_back(formatted("Not raced, since {}: {}.{}", why, some_of(names), remedy));
}
}  // namespace

std::string some_of(const std::vector<std::string>& names, std::size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return formatted("{} and {} more",
                   join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most)}, ", "),
                   names.size() - most);
}

suite_choice touched_among(const suite_list& suites, const change& raced, const side_folder& target,
                           const cmake_model* model) {
  changed_files changed(raced, target);
  std::optional<change_reach> reached;
  if (model != nullptr) reached.emplace(*model, target.source(), raced.paths);

  suite_choice chosen;
  const auto take = [&](const suite_config& suite, std::string reason) {
    chosen.suites.push_back(suite);
    chosen.reasons[suite.name] = std::move(reason);
  };
  std::vector<std::string> untouched;
  std::vector<candidate> candidates;
  suite_list unknown;
  for (const auto& suite : suites) {
    if (changed.include_any(suite.sources)) {
      take(suite, "its sources changed");
    } else if (changed.include_any(suite.paths)) {
      take(suite, "its paths changed");
    } else if (!suite.paths.empty()) {
      untouched.push_back(suite.name);
    } else if (auto known =
                   reached ? as_candidate(suite, target, *model, *reached) : std::nullopt) {
      candidates.push_back(std::move(*known));
    } else {
      unknown.push_back(suite);
    }
  }
  const auto ranked = rank(candidates, raced.paths);
  for (const auto& [name, reason] : ranked.picks) {
    take(*std::ranges::find(suites, name, &suite_config::name), reason);
  }
  for (const auto& suite : unknown) {
    take(suite,
         suites.size() == 1 ? "it is the only suite" : "nothing says which files it depends on");
  }

  if (chosen.suites.empty()) {
    for (const auto& suite : suites) take(suite, "the change points to no suite");
    if (candidates.empty()) {
      chosen.notes.emplace_back("No suite's paths changed, so all of them were raced.");
    } else if (!raced.paths.empty() && suites.size() > 1) {
      chosen.notes.emplace_back("The change seems to reach no suite, so all of them were raced.");
    }
    return chosen;
  }
  constexpr const char* remedy = " Race them with --suite NAME or --all-suites.";
  leave_out(chosen, untouched, "their paths did not change");
  leave_out(chosen, ranked.unreached, "CMake builds them from none of the changed files",
            ranked.unlike.empty() ? remedy : "");
  leave_out(chosen, ranked.unlike,
            "their names and paths are unlike the changed files, though the change can reach them",
            remedy);
  if (!ranked.stray_files.empty() && !ranked.unlike.empty()) {
    chosen.notes.push_back(
        formatted("Changed files that point to no suite, and could affect any: {}.",
                  some_of(ranked.stray_files)));
  }
  return chosen;
}

std::string note_on_changed_benchmarks(const suite_list& suites, const change& raced,
                                       const builds& places, const cmake_model* model) {
  const auto& target = places.of(results::side::target);
  changed_files changed(raced, target);
  const auto reached = model == nullptr ? nullptr
                                        : std::make_unique<change_reach>(
                                              *model, target.source(), std::vector<std::string>{});

  std::vector<std::string> names;
  for (const auto& suite : suites) {
    if (!places.of(results::side::base).command_for(suite) || !target.command_for(suite)) continue;
    if (!suite.sources.empty()) {
      if (changed.include_any(suite.sources)) names.push_back(suite.name);
    } else if (const auto* maker = reached ? maker_of(suite, target, *model) : nullptr) {
      const auto own = benchmark_code_among(reached->sources_of({maker}));
      const auto file = std::ranges::find_first_of(own, raced.paths);
      if (file != own.end()) names.push_back(formatted("{} ({})", suite.name, *file));
    }
  }
  if (names.empty()) return "";
  return formatted(
      "The benchmark's own source differs between the sides, so they may not measure the same "
      "work: {}.",
      some_of(names));
}
}  // namespace photofinish::ab
