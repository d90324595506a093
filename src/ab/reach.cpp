#include "ab/reach.hpp"

#include "support/text.hpp"
#include "workspace/build_files.hpp"
#include "workspace/config.hpp"

#include <algorithm>
#include <set>

namespace photofinish::ab {
namespace {
using workspace::cmake_target;

enum class file_kind : std::uint8_t { inert, compiled, header, other };

file_kind kind_of(const fs::path& file) {
  static const std::set<std::string> prose{".adoc", ".md", ".rst"};
  static const std::set<std::string> compiled{".c", ".cc", ".cpp", ".cu", ".cxx"};
  // The headers of a standard library have no ending.
  static const std::set<std::string> headers{"",     ".cuh", ".h",   ".hh",  ".hpp",
                                             ".hxx", ".inc", ".inl", ".ipp", ".tpp"};
  const auto ending = file.extension().string();
  if (compiled.contains(ending)) return file_kind::compiled;
  if (workspace::is_cmake_script(file)) return file_kind::other;
  if (prose.contains(ending) || file == workspace::config_name ||
      starts_with_any(file.native(), {".git", ".clang", ".circleci", ".devcontainer",
                                      ".editorconfig", ".pre-commit", ".vscode"})) {
    return file_kind::inert;
  }
  return headers.contains(ending) ? file_kind::header : file_kind::other;
}

/// Both are from the repository's root, which is "" or ".".
bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || folder == ".") return true;
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

/// An include folder often holds the tests too, and benchmarks seldom include their headers.
bool is_among_tests(const fs::path& file) {
  return std::ranges::any_of(file, [](const auto& part) {
    return part == "test" || part == "tests" || part == "testing";
  });
}

std::string folder_of(const std::string& file) { return fs::path(file).parent_path(); }
}  // namespace

change_reach::change_reach(const workspace::cmake_model& model, const fs::path& repository_root,
                           std::vector<std::string> changed)
    : m_model(&model),
      m_project_folder(fs::relative(model.source_folder(), repository_root)),
      m_changed(std::move(changed)),
      m_least(m_changed.size(), reach::none) {
  std::vector<bool> is_placed(m_changed.size());
  std::set<std::string> linked;
  const auto all = model.targets();
  for (const auto* target : all) {
    linked.insert(target->dependencies.begin(), target->dependencies.end());
  }
  for (const auto* target : all) {
    const bool may_be_plugin = target->type == "MODULE_LIBRARY" ||
                               (target->type == "SHARED_LIBRARY" && !linked.contains(target->name));
    const auto& reached = of_alone(*target);
    for (std::size_t file = 0; file < m_changed.size(); ++file) {
      if (reached[file] == reach::none) continue;
      is_placed[file] = true;
      if (may_be_plugin) m_least[file] = reach::unknown;
    }
  }
  for (std::size_t file = 0; file < m_changed.size(); ++file) {
    const auto kind = kind_of(m_changed[file]);
    // A source that no target lists may be included, or compiled by a custom command.
    if (kind == file_kind::other || (kind != file_kind::inert && !is_placed[file])) {
      m_least[file] = reach::unknown;
    }
  }
}

std::optional<std::string> change_reach::in_repository(const fs::path& path) const {
  const auto from_root =
      (m_project_folder / path.lexically_relative(m_model->source_folder())).lexically_normal();
  if (*from_root.begin() == "..") return std::nullopt;
  return from_root.has_filename() ? from_root : from_root.parent_path();
}

std::vector<std::string> change_reach::sources_of(const target_list& targets) const {
  std::vector<std::string> sources;
  for (const auto* target : targets) {
    for (const auto& source : target->sources) {
      // A user's build folder is in their repository, with what was generated there.
      if (is_within(source.native(), m_model->build_folder().native()) &&
          m_model->build_folder() != m_model->source_folder()) {
        continue;
      }
      if (auto path = in_repository(source)) sources.push_back(std::move(*path));
    }
  }
  return sources;
}

const std::vector<reach>& change_reach::of_alone(const cmake_target& target) const {
  const auto [place, is_new] = m_by_target.try_emplace(target.name, m_changed.size(), reach::none);
  if (!is_new) return place->second;

  const auto listed = sources_of({&target});
  const std::set<std::string> sources(listed.begin(), listed.end());
  std::set<std::string> source_folders;
  for (const auto& source : sources) source_folders.insert(folder_of(source));
  auto searched = source_folders;
  for (const auto& folder : target.include_folders) {
    if (auto path = in_repository(folder)) searched.insert(std::move(*path));
  }
  const auto can_include = [&](const std::string& header) {
    const auto home = folder_of(header);
    // A submodule is one changed path, above all its files. A source may include "../common.h".
    return std::ranges::any_of(searched,
                               [&](const auto& folder) {
                                 return is_within(header, folder) || is_within(folder, header);
                               }) ||
           (!home.empty() && std::ranges::any_of(source_folders, [&](const auto& folder) {
             return is_within(folder, home);
           }));
  };
  for (std::size_t file = 0; file < m_changed.size(); ++file) {
    const auto& path = m_changed[file];
    if (sources.contains(path)) {
      place->second[file] = reach::own;
    } else if (kind_of(path) == file_kind::header && can_include(path)) {
      place->second[file] = is_among_tests(path) ? reach::unknown : reach::used;
    }
  }
  return place->second;
}

std::vector<reach> change_reach::of(const target_list& own, const target_list& also) const {
  auto reached = m_least;
  const auto raise = [&](const cmake_target& target, reach most) {
    const auto& alone = of_alone(target);
    for (std::size_t file = 0; file < reached.size(); ++file) {
      reached[file] = std::max(reached[file], std::min(alone[file], most));
    }
  };
  for (const auto* target : own) raise(*target, reach::own);
  for (const auto& targets : {own, also}) {
    for (const auto* target : targets) {
      for (const auto* needed : m_model->with_dependencies(*target)) raise(*needed, reach::used);
    }
  }
  return reached;
}
}  // namespace photofinish::ab
