#include "bisect/bisect.hpp"

#include "cli/build_flags.hpp"
#include "cli/race_flags.hpp"
#include "cli/saved_comparison.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
struct bisect_options : race_options {
  std::optional<std::string> from;
  std::string fetch;
};

std::string fetch_command_in(const std::string& text) {
  if (text.find("{commit}") == std::string::npos || text.find("{build}") == std::string::npos) {
    throw bad_input("the command needs both {commit} and {build}");
  }
  return text;
}

/// With --from, --suite, -b and -a choose among the saved states.
void keep_chosen_states(compare::comparison& saved, const ab::request& asked) {
  std::set<std::string> suites;
  for (const auto& state : saved.states) suites.insert(state.suite);
  for (const auto& suite : asked.suites) {
    if (suites.contains(suite)) continue;
    throw bad_input("--from: " + not_among("suite", suite, {suites.begin(), suites.end()}));
  }
  std::erase_if(saved.states, [&](const auto& state) {
    return !asked.suites.empty() && std::ranges::count(asked.suites, state.suite) == 0;
  });
  saved::state_filter filter;
  for (std::size_t at = 0; at < asked.selection.size(); at += 2) {
    const auto& value = asked.selection[at + 1];
    asked.selection[at] == "-b" ? filter.add_benchmark(value) : filter.add_axis(value);
  }
  filter.apply(saved.states, &compare::state_comparison::id);
}

void check(const bisect::request& asked) {
  const auto& racing = asked.racing;
  if (racing.base.empty() != racing.target.empty() || (racing.base.empty() && !asked.from)) {
    throw bad_input("name both GOOD and BAD, or give --from a comparison of two commits");
  }
  if (!asked.fetch.empty() && !racing.build.base_folder.empty()) {
    throw bad_input("--fetch builds nothing, so it takes no --base-build");
  }
}

exit_code run(const bisect_options& options) {
  bisect::request asked{.racing = options.request, .fetch = options.fetch};
  if (options.from) asked.from = saved_comparison(*options.from);
  check(asked);
  if (asked.from) keep_chosen_states(*asked.from, asked.racing);
  catch_interrupts();
  const auto result = bisect::run(std::move(asked));
  print(result, options.output);
  if (result.verdict == compare::verdict::regression) return exit_code::regression;
  return result.was_cut_short ? exit_code::could_not_finish : exit_code::fine;
}
}  // namespace

subcommand bisect_command() {
  const auto options = std::make_shared<bisect_options>();
  auto& asked = options->request;
  const flag_list own{
      {.names = "GOOD",
       .help = "A commit from before the change in time.",
       .apply = stores(asked.base),
       .takes = value_kind::git_ref},
      {.names = "BAD",
       .help = "A later commit that is slower, or faster.",
       .apply = stores(asked.target),
       .takes = value_kind::git_ref},
      {.names = "--from",
       .value_name = "PATH",
       .help = "Follow the state that changed most in this saved comparison, among those that "
               "--suite, -b and -a choose. Its sides are the default GOOD and BAD.",
       .apply = stores(options->from),
       .takes = value_kind::file},
      {.names = "--fetch",
       .value_name = "COMMAND",
       .help = "Instead of building, run this to put a build of {commit} in the folder {build}. "
               "If it fails, that commit is skipped.",
       .apply = stores(options->fetch, fetch_command_in)},
  };
  return {
      .name = "bisect",
      .summary = "Find the commit that made it slower, or faster.",
      .flags = concatenated({own, race_flags(*options, output_format::json),
                             base_build_flags(asked.build), cache_flags(asked.build.cache)}),
      .examples = {{"Follow the state that changed most since a release",
                    "photofinish bisect v25.10 main"},
                   {"Take the state and the commits from a saved race",
                    "photofinish bisect --from benchmark_compare/20260105_031500"},
                   {"Download builds instead of making them",
                    "photofinish bisect v25.10 main --fetch './get-build.sh {commit} {build}'"}},
      .exits = {.fine = "An improvement, or no change.", .regression = "A slowdown."},
      .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
