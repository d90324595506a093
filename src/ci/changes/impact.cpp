#include "ci/changes/impact.hpp"

#include "ci/changes/project_file.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <unordered_set>

namespace photofinish::ci {
namespace {
void sort_into_projects(const strings& paths, const project_file& file, impact& found) {
  std::unordered_set<std::string_view> seen(paths.size());
  std::vector<std::size_t> matching;
  for (const auto& path : paths) {
    if (!seen.insert(path).second) continue;
    if (any_matches(file.ignored, path)) {
      found.ignored.push_back(path);
      continue;
    }
    matching.clear();
    for (std::size_t at = 0; at < file.projects.size(); ++at) {
      const auto& project = file.projects[at];
      if (any_matches(project.included, path) && !any_matches(project.excluded, path)) {
        matching.push_back(at);
      }
    }
    bool is_claimed = false;
    for (const auto at : matching) {
      const auto& others = file.projects[at].gives_up_files_to;
      if (std::ranges::find_first_of(others, matching) != others.end()) continue;
      found.projects[at].files.push_back(path);
      is_claimed = true;
    }
    if (!is_claimed) found.projects[file.infrastructure].files.push_back(path);
  }
}

void mark_full_builds(const project_file& file, impact& found) {
  const auto has_changed = [&](std::size_t at) { return !found.projects[at].files.empty(); };
  for (std::size_t at = 0; at < file.projects.size(); ++at) {
    auto& project = found.projects[at];
    const auto& direct = file.projects[at].full_dependencies;
    const auto changed = std::ranges::find_if(direct, has_changed);
    if (has_changed(at)) {
      project.cause = counted(project.files.size(), "file") +
                      (at == file.infrastructure ? " that no project claims" : " changed");
    } else if (changed != direct.end()) {
      project.cause = formatted("its full dependency {} changed", file.projects[*changed].key);
    } else if (has_changed(file.infrastructure)) {
      project.cause = "infrastructure changed";
    }
    if (!project.cause.empty()) project.build = build_extent::full;
  }
}

/// Breadth first from the projects that changed, so each cause is the nearest and cycles end.
void mark_lite_builds(const project_file& file, impact& found) {
  const auto count = file.projects.size();
  std::vector<std::vector<std::size_t>> users(count);
  std::vector<std::size_t> origins(count, count);
  std::vector<std::size_t> queue;
  for (std::size_t at = 0; at < count; ++at) {
    for (const auto used : file.projects[at].full_dependencies) users[used].push_back(at);
    for (const auto used : file.projects[at].lite_dependencies) users[used].push_back(at);
    if (!found.projects[at].files.empty()) queue.push_back(origins[at] = at);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto used = queue[next];
    for (const auto user : users[used]) {
      if (origins[user] != count) continue;
      origins[user] = origins[used];
      queue.push_back(user);
      auto& project = found.projects[user];
      if (project.build == build_extent::full) continue;
      const auto& origin = file.projects[origins[used]].key;
      project.build = build_extent::lite;
      project.cause = origins[used] == used ? formatted("its lite dependency {} changed", origin)
                                            : formatted("{} changed, and reaches it through {}",
                                                        origin, file.projects[used].key);
    }
  }
}
}  // namespace

strings impact::matrix_projects(build_extent wanted) const {
  std::unordered_set<std::string_view> passed{""};
  for (const auto& project : projects) {
    if (project.build > wanted) passed.insert(project.matrix_project);
  }
  strings names;
  for (const auto& project : projects) {
    if (project.build == wanted && passed.insert(project.matrix_project).second) {
      names.push_back(project.matrix_project);
    }
  }
  return names;
}

impact impact_of(const strings& paths, const std::string& project_file_path) {
  const auto file = read_project_file(project_file_path);
  impact found;
  for (const auto& project : file.projects) {
    found.projects.push_back({project.key, project.name, project.matrix_project});
  }
  sort_into_projects(paths, file, found);
  mark_full_builds(file, found);
  mark_lite_builds(file, found);
  return found;
}
}  // namespace photofinish::ci
