// Reading the flags that a build gave its compilers.
#include "audit/build_settings.hpp"
#include "audit/command_line.hpp"
#include "support/json.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "workspace/cmake_cache.hpp"

#include <algorithm>
#include <map>

namespace photofinish::audit {
namespace {
using text_list = std::vector<std::string>;
using flags_by_unit = std::map<std::string, word_set>;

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
      units[side.neutral(source) + '\n' + side.neutral(object.lexically_normal())] =
          side.flags_in(line);
    }
  } catch (const json::exception&) {
    return {};
  }
  return units;
}

/// "a.cpp in lib", from ".../CMakeFiles/lib.dir/a.cpp.o".
std::string unit_of(const std::string& object) {
  const auto end = object.find(".dir/", object.rfind("CMakeFiles/"));
  if (end == std::string::npos) return object;
  const auto start = object.rfind('/', end) + 1;
  return fs::path(object.substr(end + 5)).replace_extension().string() + " in " +
         object.substr(start, end - start);
}

/// From the file that CMake writes for Ninja.
flags_by_unit from_ninja(const built_side& side) {
  const mapped_file file(side.build / "build.ninja");
  flags_by_unit units;
  std::string unit;
  for (const auto& line : split(file.bytes(), '\n')) {
    if (line.starts_with("build ")) {  // "build OBJECT: CXX_COMPILER__lib SOURCE"
      const auto rule = line.find(": ");
      auto object = line.substr(6, rule - 6);
      replace_all(object, "$ ", " ");
      const bool compiles = line.find("_COMPILER__", rule) != std::string::npos;
      unit = compiles && fs::exists(side.build / object) ? unit_of(object) : "";
    } else if (!unit.empty() && starts_with_any(line, {"  FLAGS = ", "  DEFINES = "})) {
      units[unit].merge(side.flags_in(line));
    }
  }
  return units;
}

/// A target's flags.make has "CXX_FLAGS = -a -b" for a language, and for a source with flags of its
/// own, "# Custom options: OBJECT_OPTIONS = -a;-b".
std::string make_flags_for(const fs::path& object, const text_list& lines) {
  const auto extension = object.stem().extension();
  std::string language = extension == ".cu" ? "CUDA" : "CXX";
  if (extension == ".c") language = "C";
  const auto own = "/" + object.string() + "_";
  std::string flags;
  for (const auto& line : lines) {
    const auto equals = line.find(" = ");
    if (equals == std::string::npos) continue;
    auto values = line.substr(equals + 3);
    if (line.find(own) < equals) {
      const bool defines = line.starts_with("# Custom defines");
      replace_all(values, ";", defines ? " -D" : " ");
      flags += (defines ? " -D" : " ") + values;
    } else if (starts_with_any(line, {language + "_FLAGS", language + "_DEFINES"})) {
      flags += " " + values;
    }
  }
  return flags;
}

flags_by_unit from_makefiles(const built_side& side) {
  const mapped_file folders(side.build / "CMakeFiles/TargetDirectories.txt");
  flags_by_unit units;
  for (const fs::path folder : split(folders.bytes(), '\n')) {
    const auto lines = split(mapped_file(folder / "flags.make").bytes(), '\n');
    if (lines.empty()) continue;
    for (const fs::path& object : fs::recursive_directory_iterator(folder)) {
      if (object.extension() != ".o") continue;
      units[unit_of(object)] =
          side.flags_in(make_flags_for(object.lexically_relative(folder.parent_path()), lines));
    }
  }
  return units;
}

/// A folder keeps the files of a generator that it no longer uses.
flags_by_unit from_generator(const built_side& side) {
  const auto generator = workspace::cmake_cache::of(side.build).value("CMAKE_GENERATOR");
  return generator == "Ninja" ? from_ninja(side) : from_makefiles(side);
}
}  // namespace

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
