#include "ab/current_programs.hpp"

#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "workspace/cmake_model.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::per_side;
using results::side;
using workspace::cmake_model;
using kind = workspace::build_place::kind;
using model_pair = per_side<std::optional<cmake_model>>;

/// A program that is no target's may well be made by a custom command, or be a copy.
bool is_left_over(const per_side<fs::path>& program, const model_pair& models) {
  if (!models.target || models.target->maker_of(program.target) != nullptr) return false;
  bool has_moved = false;
  for (const auto* other : models.target->executables()) {
    if (other->file.filename() != program.target.filename()) continue;
    if (mapped_file(other->file).bytes() == mapped_file(program.target).bytes()) return false;
    has_moved = true;
  }
  return (has_moved && !fs::exists(program.base)) ||
         (models.base && models.base->maker_of(program.base) != nullptr);
}

std::string target_for(const workspace::suite_config& suite, const fs::path& program,
                       const std::optional<cmake_model>& model) {
  if (const auto* maker = model ? model->maker_of(program) : nullptr) return maker->name;
  return suite.targets.size() == 1 ? suite.targets[0] : program.filename().string();
}

/// CMake lists its targets there even if nobody asked it for a description.
bool could_build(const workspace::side_folder& base, const workspace::suite_config& suite,
                 const std::string& target) {
  const mapped_file listed(base.build_folder() / "CMakeFiles/TargetDirectories.txt");
  if (listed.bytes().empty()) return !those_listed_in(base.source(), {suite}).empty();
  return listed.bytes().find("/" + target + ".dir\n") != std::string_view::npos;
}
}  // namespace

void check_programs_are_current(const suite_list& suites, const builds& places) {
  const auto& base = places.of(side::base);
  const auto& target = places.of(side::target);
  if (!target.is(kind::users) && !base.is(kind::prebuilt)) return;
  const model_pair models{.base = cmake_model::of(base.build_folder()),
                          .target = cmake_model::of(target.build_folder())};
  for (const auto& suite : suites) {
    const per_side<fs::path> program{.base = base.program_of(suite).value_or(""),
                                     .target = target.program_of(suite).value_or("")};
    if (!fs::exists(program.target)) continue;
    if (target.is(kind::users) && is_left_over(program, models)) {
      throw cannot_finish(
          formatted("suite {}: CMake no longer makes {}, which is left from an earlier build. "
                    "Correct the suite, or race with --no-target-build.",
                    suite.name, program.target.string()));
    }
    if (!base.is(kind::prebuilt) || fs::exists(program.base)) continue;
    const auto name = target_for(suite, program.target, models.target);
    if (could_build(base, suite, name)) {
      throw cannot_finish(formatted("suite {}: base's {} was never built. First build {} in {}.",
                                    suite.name, program.base.filename().string(), name,
                                    base.build_folder().string()));
    }
  }
}
}  // namespace photofinish::ab
