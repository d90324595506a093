#include "audit/folder_fit.hpp"

#include "audit/command_line.hpp"
#include "audit/explanation.hpp"
#include "support/format.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::audit {
namespace {
using settings = std::map<std::string, std::string>;

/// By their names in CMake's cache.
settings set_by(std::string command) {
  replace_all(command, "\\\n", " ");
  std::ranges::replace(command, '\n', ' ');
  const auto words = shell_words(command);
  settings found;
  for (std::size_t at = 0; at < words.size(); ++at) {
    auto word = words[at];
    if ((word == "-G" || word == "-D") && at + 1 < words.size()) word += words[++at];
    if (word.ends_with(';')) word.pop_back();
    if (word.starts_with("-G")) found["CMAKE_GENERATOR"] = word.substr(2);
    if (const auto equals = word.find('='); word.starts_with("-D") && equals != word.npos) {
      found[word.substr(2, word.find_first_of(":=") - 2)] = word.substr(equals + 1);
    }
  }
  return found;
}

/// CMake compares paths as they are spelt, even two of one file.
std::string as_cmake_finds(const std::string& compiler) {
  for (const fs::path folder : split(environment_variable("PATH"), ':')) {
    if (::access((folder / compiler).c_str(), X_OK) == 0) return folder / compiler;
  }
  return compiler;
}

settings defaults_in(std::string_view script) {
  settings found;
  for (auto command : commands_in(script, true)) {
    replace_all(command, "\"\"", "OFF");  // an empty word would be lost
    std::ranges::replace_if(command, [](char c) { return c == '(' || c == ')'; }, ' ');
    auto words = shell_words(trimmed(command));
    if (words.size() < 3) continue;
    const auto name = lower_case(words[0]);
    const auto cache = std::ranges::find(words, "CACHE");
    if (name.ends_with("option") && words.size() > 3) found[words[1]] = words[3];
    if (name == "option" && words.size() == 3) found[words[1]] = "OFF";
    if (name == "set" && words.end() - cache > 1 && cache - words.begin() > 1 &&
        words.back() != "FORCE" && cache[1] != "INTERNAL") {
      found[words[1]] = join({words.begin() + 2, cache}, ";");
    }
  }
  return found;
}

std::string plain(const std::string& value) {
  static const word_set on{"1", "on", "yes", "true", "y"};
  static const word_set off{"", "0", "off", "no", "false", "n"};
  if (on.contains(lower_case(value))) return "ON";
  return off.contains(lower_case(value)) ? "OFF" : value;
}
}  // namespace

std::string conflict_with_command(const workspace::cmake_cache& folder,
                                  const std::string& configure) {
  for (const auto& [name, value] : set_by(configure)) {
    const bool is_compiler = name.starts_with("CMAKE_") && name.ends_with("_COMPILER");
    if (!is_compiler && name != "CMAKE_GENERATOR" && name != "CMAKE_BUILD_TYPE") continue;
    // Only the shell could tell what those stand for.
    if (!folder.entries.contains(name) || value.find_first_of("$`{") != value.npos) continue;
    const auto held = folder.value(name);
    if (is_compiler ? held == value || held == as_cmake_finds(value)
                    : lower_case(held) == lower_case(value)) {
      continue;
    }
    return formatted("its {} is '{}', but build.configure sets '{}'", name, held, value);
  }
  return "";
}

std::string outdated_default(const workspace::cmake_cache& folder, const std::string& configure,
                             std::string_view old_script, std::string_view new_script) {
  const auto old = defaults_in(old_script);
  const auto overridden = set_by(configure);
  for (const auto& [name, value] : defaults_in(new_script)) {
    const bool is_changed =
        old.contains(name) ? old.at(name) != value : value.find('$') == value.npos;
    if (is_changed && !overridden.contains(name) && folder.entries.contains(name) &&
        plain(folder.value(name)) != plain(value)) {
      return formatted("its {} is still '{}', but the change makes the default '{}'", name,
                       folder.value(name), value);
    }
  }
  return "";
}
}  // namespace photofinish::audit
