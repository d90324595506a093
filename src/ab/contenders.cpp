#include "ab/contenders.hpp"

#include "support/format.hpp"
#include "support/python_script.hpp"

#include <cstring>

namespace photofinish::ab {
namespace {
using results::both_sides;
using results::per_side;

class built_programs final : public contenders {
 public:
  built_programs(per_side<std::string> paths, const request& asked)
      : m_paths(std::move(paths)), m_selection(asked.selection), m_skims(asked.skims()) {
    for (const auto one : both_sides) {
      const auto& path = m_paths[one];
      if (fs::is_directory(path)) throw bad_input(formatted("{} is a folder, not a program", path));
      if (!needs_python(path) && ::access(path.c_str(), X_OK) != 0) {
        throw bad_input(formatted("cannot run {}: {}", path, std::strerror(errno)));
      }
    }
  }

  fs::path home() const override { return fs::current_path(); }

  void describe(compare::comparison& result) const override {
    for (const auto one : both_sides) result.sides[one].label = m_paths[one];
  }

  plan plan_race(results_folder& folder, const suites::conditions* lister) override {
    return {.suites = {past_durations({}).estimate(entry(folder), lister)}};
  }

  std::vector<race::entry> build(results_folder& folder, compare::comparison& /*result*/) override {
    return {entry(folder)};
  }

 private:
  race::entry entry(results_folder& folder) const {
    suites::suite_spec spec{
        .name = fs::path(m_paths.target).filename(),
        .skims = m_skims ? suites::skimming::unless_linked : suites::skimming::never};
    for (const auto one : both_sides) {
      spec.programs[one] = command{.arguments = {fs::absolute(m_paths[one])}};
    }
    auto entered = make_entry(std::move(spec), m_selection, folder);
    for (const auto one : both_sides) entered.program_files[one] = fs::absolute(m_paths[one]);
    return entered;
  }

  per_side<std::string> m_paths;
  std::vector<std::string> m_selection;
  bool m_skims;
};

}  // namespace

race::entry make_entry(suites::suite_spec spec, const std::vector<std::string>& arguments,
                       results_folder& folder) {
  for (const auto one : both_sides) {
    spec.logs[one] = folder.suite_log(spec.name, one);
    if (auto& program = spec.programs[one]) {
      program->arguments.insert(program->arguments.end(), arguments.begin(), arguments.end());
    }
  }
  compare::suite_description description{.name = spec.name, .arguments = arguments};
  return {.spec = std::move(spec),
          .description = std::move(description),
          .threshold_for = [](const std::string&) { return std::nullopt; }};
}

std::unique_ptr<contenders> contenders::find(const request& asked, bool against_itself) {
  if (!asked.executables) return from_repository(asked, against_itself);
  return std::make_unique<built_programs>(*asked.executables, asked);
}
}  // namespace photofinish::ab
