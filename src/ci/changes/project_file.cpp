#include "ci/changes/project_file.hpp"

#include "ci/limits.hpp"
#include "ci/markup.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <map>

namespace photofinish::ci {
namespace {
constexpr const char* infrastructure_key = "core";

class project_reader {
 public:
  explicit project_reader(const yaml_node& table) {
    for (const auto& entry : table.members()) {
      if (m_keys.size() == limits::projects) {
        entry.key->fail(formatted("over the limit of {} projects", limits::projects));
      }
      m_positions[entry.key->word()] = m_keys.size();
      m_keys.push_back(entry.key->word());
    }
  }

  source_project project(const std::string& key, const yaml_node& given) {
    given.allow_only({"name", "matrix_project", "include_regexes", "exclude_regexes",
                      "exclude_project_files", "full_dependencies", "lite_dependencies"});
    return {
        .key = key,
        .name = given["name"].text_or(key),
        .matrix_project = given["matrix_project"].is_null() ? "" : given["matrix_project"].word(),
        .included = patterns(given["include_regexes"]),
        .excluded = patterns(given["exclude_regexes"]),
        .gives_up_files_to = others(given["exclude_project_files"]),
        .full_dependencies = others(given["full_dependencies"]),
        .lite_dependencies = others(given["lite_dependencies"])};
  }

  std::vector<path_pattern> patterns(const yaml_node& list) {
    std::vector<path_pattern> compiled;
    for (const auto* item : list.items()) {
      if (++m_patterns > limits::patterns) {
        item->fail(formatted("over the limit of {} patterns", limits::patterns));
      }
      compiled.emplace_back(*item);
    }
    return compiled;
  }

 private:
  std::vector<std::size_t> others(const yaml_node& list) const {
    std::vector<std::size_t> positions;
    for (const auto* item : list.items()) {
      const auto found = m_positions.find(item->text());
      if (found == m_positions.end()) item->fail(not_among("project", item->scalar, m_keys));
      positions.push_back(found->second);
    }
    return positions;
  }

  strings m_keys;
  std::map<std::string, std::size_t> m_positions;
  std::size_t m_patterns = 0;
};
}  // namespace

project_file read_project_file(const std::string& path) {
  const yaml_file file(path);
  file.root().allow_only({"projects", "ignore_regexes"});
  const auto& table = file.root().required("projects");
  project_reader reader(table);
  project_file read{.infrastructure = table.members().size(),
                    .ignored = reader.patterns(file.root()["ignore_regexes"])};
  for (const auto& [key, given] : table.members()) {
    const auto& project = read.projects.emplace_back(reader.project(key->scalar, *given));
    // With patterns, it is a project like any other that happens to have that name.
    if (project.key == infrastructure_key && project.included.empty()) {
      read.infrastructure = read.projects.size() - 1;
    }
  }
  if (read.infrastructure == read.projects.size()) {
    read.projects.push_back({.key = "(infrastructure)", .name = "Infrastructure"});
  }
  return read;
}
}  // namespace photofinish::ci
