#include "audit/build_settings.hpp"

#include "audit/elf_image.hpp"
#include "audit/fatbin.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "workspace/cmake_cache.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace photofinish::audit {
namespace {
using kind = difference::kind;
using workspace::cmake_cache;

constexpr std::array languages{"C", "CXX", "CUDA"};

std::string listed(const word_set& words) { return join({words.begin(), words.end()}, " "); }

std::string upper_case(std::string text) {
  for (auto& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

struct cmake_build {
  explicit cmake_build(const built_side& of) : side(&of), cache(cmake_cache::of(of.build)) {}

  word_set build_type() const {
    const auto type = lower_case(cache.value("CMAKE_BUILD_TYPE"));
    return type.empty() ? word_set{} : word_set{upper_case(type.substr(0, 1)) + type.substr(1)};
  }

  /// "GNU 12.2.0", whatever its path; nothing if the language is not in use.
  word_set compiler(const std::string& language) const {
    const auto version = formatted("{}.{}.{}", cache.value("CMAKE_CACHE_MAJOR_VERSION"),
                                   cache.value("CMAKE_CACHE_MINOR_VERSION"),
                                   cache.value("CMAKE_CACHE_PATCH_VERSION"));
    const mapped_file file(side->build / "CMakeFiles" / version /
                           formatted("CMake{}Compiler.cmake", language));
    const auto value_of = [text = file.bytes(), &language](const char* suffix) {
      const auto opening = formatted("set(CMAKE_{}_COMPILER_{} \"", language, suffix);
      const auto at = text.find(opening);
      const auto rest = at == std::string_view::npos ? "" : text.substr(at + opening.size());
      return std::string(rest.substr(0, rest.find('"')));
    };
    if (value_of("ID").empty()) return {};
    return {value_of("ID") + " " + value_of("VERSION")};
  }

  /// With those of its build type.
  word_set flags(const std::string& variable, bool of_its_type) const {
    const auto typed = variable + "_" + upper_case(cache.value("CMAKE_BUILD_TYPE"));
    return side->flags_in(cache.value(variable) + " " + (of_its_type ? cache.value(typed) : ""));
  }

  /// Nothing for a word like "native", whose meaning only the built code tells.
  word_set architectures() const {
    const auto names = split(cache.value("CMAKE_CUDA_ARCHITECTURES"), ';');
    if (names.empty() || names[0].find_first_of("0123456789") != 0) return {};
    return {names.begin(), names.end()};
  }

  word_set switch_position(const std::string& name) const {
    static const word_set on{"1", "on", "yes", "true", "y"};
    return {on.contains(lower_case(cache.value(name))) ? "ON" : "OFF"};
  }

  const built_side* side;
  cmake_cache cache;
};

/// A switch that only adds targets leaves the others as they are.
bool may_change_code(const std::string& name) {
  return !starts_with_any(name, {"CMAKE_", "CPACK_"}) &&
         !contains_any(name, {"TEST", "EXAMPLE", "DOC", "BENCH", "INSTALL", "WARN", "WERROR"});
}

word_set compilers_in(const elf_image& image) {
  const auto names = split(image.bytes_of(".comment"), '\0');
  word_set compilers(names.begin(), names.end());
  compilers.erase("");
  return compilers;
}

word_set architectures_in(const elf_image& image) {
  word_set targets;
  if (const auto entries = fatbin_entries(image.bytes_of(".nv_fatbin"))) {
    for (const auto& entry : *entries) targets.insert(entry.target());
  }
  return targets;
}

/// For what a side may have no word on.
void note_if_known(std::vector<difference>& found, kind of, std::string setting,
                   const word_set& base, const word_set& target) {
  if (base.empty() || target.empty()) return;
  difference::note(found, of, std::move(setting), base, target);
}
}  // namespace

void difference::note(std::vector<difference>& found, kind of, std::string setting,
                      const word_set& base, const word_set& target) {
  difference one{.of = of, .setting = std::move(setting)};
  std::ranges::set_difference(base, target, std::inserter(one.base, one.base.end()));
  std::ranges::set_difference(target, base, std::inserter(one.target, one.target.end()));
  const auto is_known = [&](const difference& old) {
    return of != kind::option && old.of == of && old.base == one.base && old.target == one.target;
  };
  if (base != target && std::ranges::none_of(found, is_known)) found.push_back(std::move(one));
}

std::string difference::describe() const {
  if (base.empty()) return formatted("{}: only the target has {}", setting, listed(target));
  if (target.empty()) return formatted("{}: only base has {}", setting, listed(base));
  return formatted("{}: {} on base, {} on the target", setting, listed(base), listed(target));
}

std::string cuda_compiler(const built_side& side) {
  return listed(cmake_build(side).compiler("CUDA"));
}

word_set common_flags(const built_side& side) {
  const cmake_build build(side);
  word_set flags;
  for (const char* language : languages) {
    flags.merge(build.flags(formatted("CMAKE_{}_FLAGS", language), true));
  }
  return flags;
}

std::vector<difference> configured_differences(const built_side& base, const built_side& target) {
  const cmake_build old(base);
  const cmake_build fresh(target);
  std::vector<difference> found;
  if (old.cache.entries.empty() || fresh.cache.entries.empty()) return found;

  difference::note(found, kind::build_type, "CMAKE_BUILD_TYPE", old.build_type(),
                   fresh.build_type());
  const bool of_one_type = found.empty();
  const auto compare_flags = [&](const std::string& variable) {
    difference::note(found, kind::flags, variable, old.flags(variable, of_one_type),
                     fresh.flags(variable, of_one_type));
  };
  for (const char* language : languages) {
    if (old.compiler(language).empty() || fresh.compiler(language).empty()) continue;
    difference::note(found, kind::compiler, formatted("CMAKE_{}_COMPILER", language),
                     old.compiler(language), fresh.compiler(language));
    compare_flags(formatted("CMAKE_{}_FLAGS", language));
  }
  compare_flags("CMAKE_EXE_LINKER_FLAGS");
  compare_flags("CMAKE_SHARED_LINKER_FLAGS");
  note_if_known(found, kind::architectures, "CMAKE_CUDA_ARCHITECTURES", old.architectures(),
                fresh.architectures());
  for (const auto& [name, entry] : old.cache.entries) {
    if (entry.type != "BOOL" || !fresh.cache.entries.contains(name) || !may_change_code(name)) {
      continue;
    }
    difference::note(found, kind::option, name, old.switch_position(name),
                     fresh.switch_position(name));
  }
  return found;
}

std::vector<difference> embedded_differences(const fs::path& base, const fs::path& target) {
  const mapped_file old_file(base);
  const mapped_file fresh_file(target);
  const auto old = elf_image::in(old_file.bytes());
  const auto fresh = elf_image::in(fresh_file.bytes());
  std::vector<difference> found;
  if (!old || !fresh) return found;
  const std::string name = target.filename();
  note_if_known(found, kind::compiler, "the compilers of " + name, compilers_in(*old),
                compilers_in(*fresh));
  note_if_known(found, kind::architectures, "the GPU architectures of " + name,
                architectures_in(*old), architectures_in(*fresh));
  return found;
}
}  // namespace photofinish::audit
