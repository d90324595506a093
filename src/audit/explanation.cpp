#include "audit/explanation.hpp"

#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "workspace/build_files.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace photofinish::audit {
namespace {
using kind = difference::kind;
using std::string_view;

/// Not photofinish.toml, of which one copy builds both sides.
bool is_build_file(const fs::path& path) {
  static const word_set names{"configure",  "configure.ac",  "meson.build",   "meson_options.txt",
                              "BUILD",      ".bazelrc",      "setup.py",      "pyproject.toml",
                              "Cargo.toml", "versions.json", "RAPIDS_BRANCH", "VERSION"};
  static const word_set extensions{".sh", ".ninja", ".bazel", ".bzl"};
  const std::string name = path.filename();
  return workspace::is_cmake_script(path) || names.contains(name) ||
         extensions.contains(path.extension()) || name.ends_with("Presets.json") ||
         workspace::is_makefile(path);
}

/// Such a command may name a setting, but cannot set it.
bool only_reads(const std::string& command) {
  const auto name = lower_case(trimmed(command.substr(0, command.find('('))));
  return name == "message" || name == "if" || name == "elseif";
}

/// As a whole name, which may follow -D.
bool has_word(string_view text, string_view word) {
  if (word.empty()) return false;
  for (auto at = text.find(word); at != string_view::npos; at = text.find(word, at + 1)) {
    const auto end = at + word.size();
    const bool starts =
        at == 0 || !is_name_character(text[at - 1]) || text.substr(0, at).ends_with("-D");
    if (starts && (end == text.size() || !is_name_character(text[end]))) return true;
  }
  return false;
}

/// By setting the variable that Make and the shell have for it.
bool chooses_a_compiler(const std::string& commands) {
  for (const auto& command : split(commands, '\n')) {
    const auto name = split(command.substr(0, command.find_first_of("=:?")), ' ');
    const bool assigns = command.find('=') != std::string::npos && !name.empty();
    if (assigns && (name.back() == "CC" || name.back() == "CXX" || name.back() == "NVCC")) {
      return true;
    }
  }
  return false;
}

/// The names under which a build file asks for a flag without spelling it.
struct alias {
  string_view flag;
  string_view part_of_name;
};
constexpr std::array aliases{alias{"-std=", "_STANDARD"},
                             alias{"-std=", "_std_"},
                             alias{"-std=", "_EXTENSIONS"},
                             alias{"-flto", "INTERPROCEDURAL_OPTIMIZATION"},
                             alias{"-fno-fat-lto", "INTERPROCEDURAL_OPTIMIZATION"},
                             alias{"--generate-code", "CUDA_ARCHITECTURES"},
                             alias{"-gencode", "CUDA_ARCHITECTURES"},
                             alias{"-arch", "CUDA_ARCHITECTURES"}};

/// Those that no dependency brings along, and that decide a program's speed.
bool is_weighty(const std::string& flag) {
  return flag == "-G" || flag == "-DNDEBUG" || flag == "--coverage" ||
         starts_with_any(flag, {"-O", "-march", "-mcpu", "-fsanitize", "-flto", "-arch", "-gencode",
                                "--generate-code"});
}
}  // namespace

std::multiset<std::string> commands_in(string_view script, bool is_cmakes) {
  std::multiset<std::string> commands;
  std::string command;
  for (const auto& line : split(script, '\n')) {
    (command += ' ') += trimmed(string_view(line).substr(0, line.find('#')));
    const bool is_open = std::ranges::count(command, '(') > std::ranges::count(command, ')');
    if (command.ends_with('\\') || (is_cmakes && is_open)) continue;
    if (!trimmed(command).empty()) commands.insert(command);
    command.clear();
  }
  if (!command.empty()) commands.insert(command);
  return commands;
}

build_edits::build_edits(const fs::path& base, const fs::path& target,
                         const std::vector<std::string>& paths) {
  const auto add_those_of = [](const auto& one, const auto& other, std::string& text) {
    std::vector<std::string> own;
    std::ranges::set_difference(one, other, std::back_inserter(own));
    for (const auto& command : own) {
      if (!only_reads(command)) text += command + "\n";
    }
  };
  for (const auto& path : paths) {
    if (!is_build_file(path)) continue;
    const bool is_cmakes = workspace::is_cmake_script(path);
    const auto old = commands_in(mapped_file(base / path).bytes(), is_cmakes);
    const auto fresh = commands_in(mapped_file(target / path).bytes(), is_cmakes);
    m_has_any = m_has_any || old != fresh;
    add_those_of(old, fresh, m_removed);
    add_those_of(fresh, old, m_added);
  }
}

bool build_edits::mention(string_view word) const {
  return has_word(m_added, word) || has_word(m_removed, word);
}

bool build_edits::mention_any(word_list words) const {
  return std::ranges::any_of(words, [&](string_view word) { return mention(word); });
}

/// Whether they add what the target has, or else remove what base has and the target lacks.
bool build_edits::bring_about(const difference& one) const {
  const auto text = lower_case(one.target.empty() ? m_removed : m_added);
  return std::ranges::any_of(one.target.empty() ? one.base : one.target,
                             [&](const auto& word) { return has_word(text, lower_case(word)); });
}

bool build_edits::set_flag(const std::string& flag) const {
  const auto name = flag.substr(0, flag.find('='));
  const auto is_used = [&](const alias& known) {
    return flag.starts_with(known.flag) &&
           (m_added + m_removed).find(known.part_of_name) != std::string::npos;
  };
  // The value may reach the flag through a variable. A short one could be any word.
  const auto value = flag.substr(std::min(name.size() + 1, flag.size()));
  return (value.size() > 3 && mention(value)) ||
         mention(name.starts_with("-D") ? name.substr(2) : name) ||
         std::ranges::any_of(aliases, is_used);
}

bool build_edits::explain(const difference& one, const std::vector<difference>& all) const {
  switch (one.of) {
    case kind::build_type:
      return mention_any({"CMAKE_BUILD_TYPE", "rapids_cmake_build_type"}) && bring_about(one);
    case kind::compiler:
      return mention_any({"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_CUDA_COMPILER",
                          "CMAKE_CUDA_HOST_COMPILER", "CMAKE_TOOLCHAIN_FILE", "CMAKE_LINKER_TYPE",
                          "-fuse-ld", "-ccbin"}) ||
             chooses_a_compiler(m_added + m_removed);
    case kind::architectures:
      return mention_any({"CMAKE_CUDA_ARCHITECTURES", "CUDA_ARCHITECTURES", "CUDAARCHS", "-arch",
                          "-gencode", "--generate-code", "--gpu-architecture", "ARCH"});
    case kind::option:
      return mention(one.setting);
    case kind::flags:
    case kind::file_flags:
      break;
  }
  // A switch, or a new dependency, sets flags that the edited lines need not spell.
  bool flips_a_switch = false;
  bool may_be_indirect = one.of == kind::file_flags && m_has_any;
  for (const auto& other : all) {
    if (other.of != kind::option && other.of != kind::build_type) continue;
    const bool is_explained = explain(other, all);
    flips_a_switch = flips_a_switch || is_explained;
    may_be_indirect = may_be_indirect && is_explained;
  }
  const auto is_set = [&](const std::string& flag) {
    return set_flag(flag) || (may_be_indirect && (flips_a_switch || !is_weighty(flag)));
  };
  // A level that the edits add hides the one before it, and one that they remove uncovers it.
  const auto is_level = [](const std::string& flag) { return flag.starts_with("-O"); };
  auto flags = one.base;
  flags.insert(one.target.begin(), one.target.end());
  const bool sets_level =
      std::ranges::any_of(one.target,
                          [&](auto& f) { return is_level(f) && has_word(m_added, f); }) ||
      std::ranges::any_of(one.base, [&](auto& f) { return is_level(f) && has_word(m_removed, f); });
  return std::ranges::all_of(flags, [&](const std::string& flag) {
    return (sets_level && is_level(flag)) || is_set(flag);
  });
}
}  // namespace photofinish::audit
