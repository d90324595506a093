#include "ab/build_differences.hpp"

#include "audit/explanation.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using audit::difference;
using results::side;
using text_list = std::vector<std::string>;

audit::built_side side_of(side one, const change& raced, const builds& places) {
  const auto& folder = places.of(one);
  return {.build = folder.build_folder(),
          .sources = {folder.source(), tree_behind(folder.build_folder())},
          .commits = {raced.commits[one], raced.sides[one].sha}};
}

std::string in_brief(text_list texts) {
  for (auto& text : texts) text = shortened(printable(text), 300);
  return first_few(texts, 5, "; ");
}

struct findings {
  text_list explained;
  text_list unexplained;
  text_list switches;  // unexplained too, but no reason to stop unless they show in the flags
};

findings judge(const std::vector<difference>& all, const change& raced, const builds& places) {
  findings found;
  if (all.empty()) return found;
  // Afresh, since a submodule's files may have been fetched by now.
  const auto paths = places.of(side::target)
                         .checkout()
                         .paths_that_differ(raced.commits.base, raced.commits.target);
  const audit::build_edits edits(places.of(side::base).source(), places.of(side::target).source(),
                                 paths);
  // With one command and one environment, only the commits can make a difference.
  const bool is_of_the_edits =
      !edits.empty() && places.of(side::base).is_ours() && places.of(side::target).is_ours();
  for (const auto& one : all) {
    auto& unexplained = one.of == difference::kind::option ? found.switches : found.unexplained;
    (is_of_the_edits || edits.explain(one, all) ? found.explained : unexplained)
        .push_back(one.describe());
  }
  return found;
}

void stop_unless_allowed(findings found, const request& asked, const builds& places) {
  if (found.unexplained.empty() || asked.build.allows_differences) return;
  std::ranges::move(found.switches, std::back_inserter(found.unexplained));
  throw cannot_finish(
      formatted("the sides are built differently, and the change does not explain it: {}\n"
                "  Give {} and {} the same settings, as through build.configure, or add "
                "--allow-build-differences to race them as they are.",
                in_brief(found.unexplained), places.of(side::base).build_folder().string(),
                places.of(side::target).build_folder().string()));
}

/// Another compiler or architecture shows in CMake's cache and again in every binary.
void add_unless_known(std::vector<difference>& all, const std::vector<difference>& more) {
  for (const auto& one : more) {
    if (std::ranges::count(all, one.of, &difference::of) == 0) all.push_back(one);
  }
}
}  // namespace

void stop_if_configured_unlike(const request& asked, const change& raced, const builds& places) {
  // Without that step, base's settings are still those of an earlier race.
  if (raced.config.build.configure.empty()) return;
  const auto all = audit::configured_differences(side_of(side::base, raced, places),
                                                 side_of(side::target, raced, places));
  stop_unless_allowed(judge(all, raced, places), asked, places);
}

void compare_builds(const request& asked, const change& raced, const builds& places,
                    const std::set<std::pair<fs::path, fs::path>>& binaries,
                    compare::comparison& result) {
  const auto base = side_of(side::base, raced, places);
  const auto target = side_of(side::target, raced, places);
  result.toolkit = audit::cuda_compiler(target);
  auto all = audit::configured_differences(base, target);
  for (const auto& [old, fresh] : binaries) {
    add_unless_known(all, audit::embedded_differences(old, fresh));
  }
  std::ranges::move(audit::compiled_differences(base, target), std::back_inserter(all));

  const auto found = judge(all, raced, places);
  stop_unless_allowed(found, asked, places);
  if (!found.unexplained.empty()) {
    result.warnings.push_back(
        formatted("The sides are built differently, and the change does not explain it: {}.",
                  in_brief(found.unexplained)));
    progress::warn(result.warnings.back());
  }
  if (!found.explained.empty()) {
    result.notes.push_back(
        formatted("The change alters the build: {}.", in_brief(found.explained)));
  }
  if (!found.switches.empty()) {
    result.notes.push_back(formatted("The builds' options differ: {}.", in_brief(found.switches)));
  }
}
}  // namespace photofinish::ab
