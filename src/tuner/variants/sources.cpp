#include "tuner/variants/sources.hpp"

#include "audit/command_line.hpp"
#include "repo/git.hpp"
#include "support/digest.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "tune/entry_layout.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

namespace photofinish::tuner {
namespace {
/// Paths from the root, and whether git tracks each.
using file_list = std::map<fs::path, bool>;

void list_repository(const fs::path& root, const fs::path& inner, file_list& files) {
  const repo::git git{.directory = root / inner};
  for (const auto& line :
       split(git.run({"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}), 0)) {
    const auto path = inner / line.substr(2, line.find_last_not_of('/') - 1);
    const auto status = fs::symlink_status(root / path);
    if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      files[path] = line[0] != '?';
    } else if (fs::exists(root / path / ".git")) {
      list_repository(root, path, files);
    }
  }
}

file_list list_project(const fs::path& root) {
  file_list files;
  list_repository(root, "", files);
  std::set<fs::path> build_folders;
  for (const auto& [path, is_tracked] : files) {
    if (path.filename() == "CMakeCache.txt") build_folders.insert(path.parent_path());
  }
  std::erase_if(files, [&](const auto& file) {
    for (auto folder = file.first.parent_path(); !folder.empty(); folder = folder.parent_path()) {
      if (build_folders.contains(folder)) return true;
    }
    return false;
  });
  return files;
}

/// A tracked file without an ending may be a header, as in libcu++; an untracked one is more likely
/// a program or a log.
bool is_source(const fs::path& path, bool is_tracked) {
  static const std::set<std::string> endings{
      ".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cu",  ".cuh", ".h",   ".hh", ".hpp",
      ".hxx", ".inc", ".inl", ".ipp", ".tpp", ".def", ".ptx", ".s",   ".in", ".cmake",
      ".mk",  ".sh",  ".py",  ".rs",  ".f",   ".f90", ".cuf", ".hip", ".cl", ".ld"};
  const auto name = path.filename().string();
  return endings.contains(lower_case(path.extension().string())) || name == "CMakeLists.txt" ||
         name == "Makefile" || (is_tracked && name.find('.') == std::string::npos);
}

bool is_inner_link(const fs::path& root, const fs::path& path) {
  if (!fs::is_symlink(root / path)) return false;
  const auto target = (path.parent_path() / fs::read_symlink(root / path)).lexically_normal();
  return target.is_relative() && *target.begin() != "..";
}

std::set<fs::path> inputs_among(const file_list& files, const recipe& how) {
  std::set<fs::path> inputs{how.benchmark};
  for (const auto& [path, is_tracked] : files) {
    if (how.inputs.empty() && is_source(path, is_tracked)) inputs.insert(path);
  }
  for (auto pattern : how.inputs) {
    if (pattern.ends_with('/')) pattern.pop_back();
    bool matched = false;
    for (const auto& [path, is_tracked] : files) {
      if (::fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) != 0) continue;
      inputs.insert(path);
      matched = true;
    }
    if (!matched) {
      throw bad_input(formatted("the input '{}' names no file of {}, or git ignores it", pattern,
                                how.root.string()));
    }
  }
  for (auto word : command_words(how)) {
    replace_all(word, "{source}/", "");
    const auto named = fs::path(word).lexically_normal();
    if (files.contains(named)) inputs.insert(named);
  }
  inputs.erase(how.header);
  return inputs;
}
}  // namespace

std::vector<std::string> command_words(const recipe& how) {
  auto text = how.build + " " + how.prepare;
  std::ranges::replace_if(
      text, [](char c) { return std::strchr(";&|()<>=\n", c) != nullptr; }, ' ');
  return audit::shell_words(text);
}

sources::sources(const recipe& how) : m_recipe(&how) {
  const auto files = list_project(how.root);
  for (const auto& needed : {how.benchmark, how.header}) {
    if (needed.empty()) continue;
    if (!files.contains(needed)) {
      throw bad_input(
          formatted("{} is not among the project's sources: git ignores it, or it is "
                    "in a build folder",
                    needed.string()));
    }
    m_copied.insert(needed);
  }
  m_inputs = inputs_among(files, how);
  for (const auto& [path, is_tracked] : files) {
    if (m_inputs.contains(path) || is_source(path, is_tracked) || is_inner_link(how.root, path)) {
      m_copied.insert(path);
    }
  }

  photofinish::digest all;
  for (const auto& path : m_inputs) {
    all.add(path.string());
    if (is_inner_link(how.root, path)) {
      all.add(fs::read_symlink(how.root / path).string());
      continue;
    }
    const mapped_file file(how.root / path);
    all.add(path == how.benchmark ? without_directives(file.bytes()) : file.bytes());
  }
  if (!how.header.empty()) {
    all.add(tune::without_entries(mapped_file(how.root / how.header).bytes(), how.header));
  }
  m_digest = all.text();
}

void sources::mirror(const fs::path& original, const fs::path& folder) const {
  const auto& root = m_recipe->root;
  const auto is_there = [](const fs::path& path) { return fs::exists(fs::symlink_status(path)); };
  std::set<fs::path> folders{""};
  for (const auto& path : m_copied) {
    for (auto inner = path.parent_path(); folders.insert(inner).second;)
      inner = inner.parent_path();
  }
  for (const auto& inner : folders) {
    // What was only linked in an earlier run must not be written through.
    if (!inner.empty() && fs::is_symlink(folder / inner)) fs::remove(folder / inner);
    fs::create_directories(folder / inner);
  }
  for (const auto& path : m_copied) {
    if (is_there(folder / path)) continue;
    if (is_inner_link(original, path)) {
      fs::copy_symlink(original / path, folder / path);
    } else if (fs::is_regular_file(original / path)) {
      fs::copy_file(original / path, folder / path);
    }
  }
  for (const auto& inner : folders) {
    for (const auto& entry : fs::directory_iterator(root / inner)) {
      const auto name = entry.path().filename();
      if (name != ".git" && !is_there(folder / inner / name)) {
        fs::create_symlink(entry.path(), folder / inner / name);
      }
    }
  }
}
}  // namespace photofinish::tuner
