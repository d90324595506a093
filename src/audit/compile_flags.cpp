// Reading the flags that a build gave its compilers.
#include "audit/build_settings.hpp"
#include "support/json.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace photofinish::audit {
namespace {
using std::string_view;
using text_list = std::vector<std::string>;
using flags_by_unit = std::map<std::string, word_set>;

bool starts_with_any(string_view word, std::initializer_list<string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](string_view one) { return word.starts_with(one); });
}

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
  const auto is_named = [&](std::initializer_list<string_view> words) {
    return std::ranges::find_first_of(name, words) != name.end();
  };
  const auto is_quoted = [&](const std::string& commit) {
    return !commit.empty() && value.find(commit.substr(0, 7)) != std::string::npos;
  };
  // A bare number may well choose between versions of a kernel.
  const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
  return is_named({"git", "commit", "revision", "timestamp", "dirty"}) ||
         (is_named({"version"}) && is_named({"major", "minor", "patch", "tweak", "build"})) ||
         (!is_number && (is_named({"version", "date", "branch"}) ||
                         (is_named({"build"}) && is_named({"time", "id"})))) ||
         std::ranges::any_of(commits, is_quoted);
}

void replace_all(std::string& text, const std::string& old, string_view fresh) {
  if (old.empty()) return;
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
}

std::string neutral(std::string text, const built_side& side) {
  replace_all(text, side.build, "{build}");
  for (const auto& source : side.sources) replace_all(text, source, "{source}");
  return text;
}

/// By file. Only what was built counts, since the rest is in no suite.
flags_by_unit from_compile_commands(const built_side& side) {
  const mapped_file file(side.build / "compile_commands.json");
  flags_by_unit units;
  try {
    for (const auto& entry : json::parse(file.bytes())) {
      const auto line = entry.contains("command")
                            ? entry.at("command").get<std::string>()
                            : shell_line(entry.at("arguments").get<text_list>());
      const fs::path directory = entry.at("directory").get<std::string>();
      const auto words = shell_words(line);
      const auto output = std::ranges::find(words, "-o");
      const auto object = words.end() - output > 1 ? directory / output[1] : directory;
      if (!fs::exists(object)) continue;
      const auto source = (directory / entry.at("file").get<std::string>()).lexically_normal();
      units[neutral(source, side) + '\n' + neutral(object.lexically_normal(), side)] =
          side.flags_in(line);
    }
  } catch (const json::exception&) {
    return {};
  }
  return units;
}

/// "lib (CXX)", from ".../CMakeFiles/lib.dir/...".
std::string unit_of(string_view path, string_view language) {
  const auto folder = path.substr(0, path.find(".dir/"));
  return std::string(folder.substr(folder.rfind('/') + 1)) + " (" + std::string(language) + ")";
}

/// By target and language, from the files that CMake writes for Ninja.
void add_from_ninja(const built_side& side, flags_by_unit& units) {
  const mapped_file file(side.build / "build.ninja");
  std::string unit;
  for (const auto& line : split(file.bytes(), '\n')) {
    if (line.starts_with("build ")) {  // "build OBJECT: CXX_COMPILER__lib SOURCE"
      const auto rule = line.find(": ");
      const auto compiler = line.find("_COMPILER__", rule);
      auto object = line.substr(6, rule - 6);
      replace_all(object, "$ ", " ");
      const bool counts = compiler != std::string::npos && fs::exists(side.build / object);
      unit = counts ? unit_of(object, line.substr(rule + 2, compiler - rule - 2)) : "";
    } else if (!unit.empty() && starts_with_any(line, {"  FLAGS = ", "  DEFINES = "})) {
      units[unit].merge(side.flags_in(line));
    }
  }
}

/// The same for Make.
void add_from_makefiles(const built_side& side, flags_by_unit& units) {
  const mapped_file folders(side.build / "CMakeFiles/TargetDirectories.txt");
  for (const auto& listed : split(folders.bytes(), '\n')) {
    const auto path = listed + "/flags.make";
    const mapped_file file(path);
    for (const auto& line : split(file.bytes(), '\n')) {
      const auto name = split(line.substr(0, line.find(" = ")), '_');
      if (name.size() != 2 || (name[1] != "FLAGS" && name[1] != "DEFINES")) continue;
      units[unit_of(path, name[0])].merge(side.flags_in(line));
    }
  }
}

flags_by_unit from_generator(const built_side& side) {
  flags_by_unit units;
  add_from_ninja(side, units);
  add_from_makefiles(side, units);
  return units;
}
}  // namespace

word_set built_side::flags_in(std::string_view command_line) const {
  word_set kept;
  std::string level;
  for (const auto& flag : flags_among(shell_words(command_line))) {
    if (flag.starts_with("-O")) {
      level = flag;  // the last one counts
    } else if (!leaves_code_alone(flag) && !is_version_stamp(flag, commits)) {
      kept.insert(neutral(flag, *this));
    }
  }
  if (!level.empty()) kept.insert(level);
  return kept;
}

std::vector<difference> compiled_differences(const built_side& base, const built_side& target) {
  auto old = from_compile_commands(base);
  auto fresh = from_compile_commands(target);
  if (old.empty() || fresh.empty()) {
    old = from_generator(base);
    fresh = from_generator(target);
  }
  word_set reported;
  std::ranges::set_symmetric_difference(common_flags(base), common_flags(target),
                                        std::inserter(reported, reported.end()));
  const auto news_among = [&](word_set flags) {
    std::erase_if(flags, [&](const std::string& flag) { return reported.contains(flag); });
    return flags;
  };
  std::vector<difference> found;
  for (const auto& [unit, flags] : old) {
    if (!fresh.contains(unit)) continue;
    auto name = unit.substr(0, unit.find('\n'));
    replace_all(name, "{source}/", "");
    difference::note(found, difference::kind::file_flags, "the flags of " + name, news_among(flags),
                     news_among(fresh[unit]));
  }
  return found;
}
}  // namespace photofinish::audit
