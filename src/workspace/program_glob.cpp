#include "workspace/program_glob.hpp"

#include "support/format.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace photofinish::workspace {
namespace {
constexpr std::string_view any_folders = "**";

bool has_wildcard(const std::string& text) {
  return text.find_first_of("*?[") != std::string::npos;
}

bool name_matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

/// Shared libraries may be executed too.
bool is_program(const fs::directory_entry& entry) {
  const auto name = entry.path().filename().string();
  std::error_code dangling_link;
  return entry.is_regular_file(dangling_link) && ::access(entry.path().c_str(), X_OK) == 0 &&
         !name.ends_with(".so") && name.find(".so.") == std::string::npos;
}
}  // namespace

std::optional<program_glob> program_glob::of(const suite_config& suite) {
  if (!suite.glob_name.empty() || !has_wildcard(suite.executable)) return std::nullopt;
  program_glob glob;
  glob.m_text = suite.executable;
  for (const auto& part : fs::path(suite.executable)) {
    if (glob.m_parts.empty() && !has_wildcard(part)) {
      glob.m_stem /= part;
    } else {
      glob.m_parts.push_back(part);
    }
  }
  return glob;
}

bool program_glob::matches(const fs::path& path) const {
  const std::vector<std::string> names(path.begin(), path.end());
  // Whether the parts so far can account for exactly that many names.
  std::vector<bool> covered(names.size() + 1);
  covered[0] = true;
  for (const auto& part : m_parts) {
    const bool repeats = part == any_folders;
    auto next = repeats ? covered : std::vector<bool>(covered.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
      if ((repeats ? next[at] : covered[at]) && name_matches(part, names[at])) next[at + 1] = true;
    }
    covered = std::move(next);
  }
  return covered.back();
}

bool program_glob::could_match_file(const std::string& name) const {
  return name_matches(m_parts.back(), name);
}

void program_glob::check_count(std::size_t programs) const {
  if (programs > most_programs) {
    throw bad_input(formatted("{} matches over the limit of {} programs", m_text, most_programs));
  }
}

std::map<fs::path, const cmake_target*> program_glob::targets_in(const fs::path& folder,
                                                                 const cmake_model& model) const {
  std::map<fs::path, const cmake_target*> found;
  const auto real_folder = fs::weakly_canonical(folder);
  for (const auto* target : model.executables()) {
    const auto name = target->file.filename();
    if (!could_match_file(name)) continue;
    const auto file = fs::weakly_canonical(target->file.parent_path()) / name;
    if (const auto path = file.lexically_relative(real_folder); matches(path)) found[path] = target;
  }
  check_count(found.size());
  return found;
}

std::vector<fs::path> program_glob::programs_in(const fs::path& folder) const {
  std::vector<fs::path> found;
  const bool has_any_depth = std::ranges::count(m_parts, any_folders) > 0;
  std::error_code no_such_folder;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         no_such_folder);
  for (; entry != fs::recursive_directory_iterator(); ++entry) {
    const bool is_deepest = !has_any_depth && entry.depth() + 1 >= std::ssize(m_parts);
    // CMakeFiles holds the programs with which CMake tries the compilers.
    if (is_deepest || entry->path().filename() == "CMakeFiles") entry.disable_recursion_pending();
    const auto path = entry->path().lexically_relative(folder);
    const bool is_script = m_text.ends_with(".py") && entry->is_regular_file();
    if (matches(path) && (is_script || is_program(*entry))) found.push_back(path);
    check_count(found.size());
  }
  std::ranges::sort(found);
  return found;
}
}  // namespace photofinish::workspace
