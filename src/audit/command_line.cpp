#include "audit/command_line.hpp"

#include "audit/build_settings.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::audit {
namespace {
using std::string_view;
using text_list = std::vector<std::string>;

/// "-Xcompiler -a,-b" gives "-a" and "-b", and "-D X" gives "-DX". Words that are no flags go.
text_list flags_among(const text_list& words) {
  static const word_set take_a_value{"-gencode", "--generate-code", "-arch",   "-code",
                                     "-Xptxas",  "-maxrregcount",   "-mllvm",  "--param",
                                     "-std",     "-Xcompiler",      "-Xlinker"};
  text_list flags;
  for (std::size_t at = 0; at < words.size(); ++at) {
    auto word = words[at];
    if (!word.starts_with('-')) continue;
    if (at + 1 < words.size() && (word == "-D" || word == "-U")) {
      word += words[++at];
    } else if (at + 1 < words.size() && take_a_value.contains(word)) {
      word += "=" + words[++at];
    }
    if (word.starts_with("-Xcompiler=")) {
      for (auto& inner : split(word.substr(word.find('=') + 1), ',')) flags.push_back(inner);
    } else {
      flags.push_back(std::move(word));
    }
  }
  return flags;
}

bool leaves_code_alone(const std::string& flag) {
  static const word_set whole{"-c", "-o",    "-x",        "-g",
                              "-w", "-pipe", "-lineinfo", "--use-local-env"};
  if (starts_with_any(flag, {"-Wp,", "-Wa,"})) return false;
  if (flag.starts_with("-Wl,")) return starts_with_any(flag, {"-Wl,-rpath", "-Wl,--build-id"});
  return whole.contains(flag) || flag.find("prefix-map") != std::string::npos ||
         starts_with_any(flag, {"-I",
                                "-L",
                                "-isystem",
                                "-iquote",
                                "-M",
                                "-W",
                                "-pedantic",
                                "-g0",
                                "-g1",
                                "-g2",
                                "-g3",
                                "-ggdb",
                                "-gdwarf",
                                "-gsplit",
                                "-fdiagnostics",
                                "-fcolor",
                                "-fmessage",
                                "-fmax-errors",
                                "-ftemplate-backtrace",
                                "-frandom-seed",
                                "--generate-line-info",
                                "--options-file",
                                "--threads",
                                "--diag",
                                "-diag",
                                "-Xcudafe",
                                "-forward-unknown"});
}

bool is_version_stamp(const std::string& flag, const text_list& commits) {
  const auto equals = flag.find('=');
  if (!flag.starts_with("-D") || equals == std::string::npos) return false;
  const auto value = flag.substr(equals + 1);
  const auto name = split(lower_case(flag.substr(2, equals - 2)), '_');
  const auto is_named = [&](word_list words) {
    return std::ranges::find_first_of(name, words) != name.end();
  };
  const auto is_quoted = [&](const std::string& commit) {
    return !commit.empty() && value.find(commit.substr(0, 7)) != std::string::npos;
  };
  // A bare number may well choose between versions of a kernel.
  const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
  return is_named({"git", "commit", "revision", "timestamp", "dirty"}) ||
         (is_named({"version"}) && is_named({"major", "minor", "patch", "tweak", "build"})) ||
         (is_named({"build"}) && is_named({"number", "num", "count"})) ||
         (!is_number && (is_named({"version", "date", "branch"}) ||
                         (is_named({"build"}) && is_named({"time", "id"})))) ||
         std::ranges::any_of(commits, is_quoted);
}
}  // namespace

text_list shell_words(string_view line) {
  text_list words{""};
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'' && at + 1 < line.size()) {
      words.back() += line[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && (c == ' ' || c == '\t')) {
      if (!words.back().empty()) words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string built_side::neutral(std::string text) const {
  replace_all(text, build, "{build}");
  for (const auto& source : sources) replace_all(text, source, "{source}");
  return text;
}

word_set built_side::flags_in(std::string_view command_line) const {
  word_set kept;
  std::string level;
  for (const auto& flag : flags_among(shell_words(command_line))) {
    if (flag.starts_with("-O")) {
      level = flag;  // the last one counts
    } else if (!leaves_code_alone(flag) && !is_version_stamp(flag, commits)) {
      kept.insert(neutral(flag));
    }
  }
  if (!level.empty()) kept.insert(level);
  return kept;
}
}  // namespace photofinish::audit
