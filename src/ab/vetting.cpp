#include "ab/vetting.hpp"

#include "support/format.hpp"

namespace photofinish::ab {
namespace {
using results::side;

void check_program(const workspace::suite_config& suite, const change& raced,
                   const builds& places) {
  const auto& target = places.of(side::target);
  if (!fs::is_directory(target.directory_of(suite))) {
    throw cannot_finish(formatted("suite {}: its cwd, {}, is not a folder", suite.name,
                                  target.directory_of(suite).string()));
  }
  if (suite.executable.empty()) return;
  const auto program = target.executable_of(suite);
  if (!fs::exists(program)) {
    if (suite.is_only_on_base) return;
    throw cannot_finish(
        formatted("suite {}: the target's build did not make {}", suite.name, program.string()));
  }
  if (!raced.commits.base.empty() && places.of(side::base).executable_of(suite) == program &&
      suite.args.empty()) {
    throw bad_input(
        formatted("suite {}: both sides would run the one file {}. Start its path with {{build}} "
                  "or {{source}}.",
                  suite.name, program.string()));
  }
}
}  // namespace

void vet(std::vector<race::entry>& /*entries*/, const suite_list& suites, const request& /*asked*/,
         const change& raced, const builds& places, compare::comparison& /*result*/) {
  for (const auto& suite : suites) check_program(suite, raced, places);
}
}  // namespace photofinish::ab
