#include "bisect/bisect.hpp"

#include "cli/build_flags.hpp"
#include "cli/shared_flags.hpp"
#include "saved/saved.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;

compare::comparison saved_comparison(const std::string& path) {
  auto content = saved::open(path, {}, formats::samples::leave, {});
  if (auto* found = std::get_if<compare::comparison>(&content)) return std::move(*found);
  throw bad_input(formatted("{} is a result file, not a saved comparison", path));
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

exit_code run(bisect::request asked, const race_options& options) {
  asked.racing = options.request;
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
  const auto options = std::make_shared<race_options>();
  const auto asked = std::make_shared<bisect::request>();
  std::vector<flag> flags{
      {.names = "GOOD",
       .help = "A commit from before the change in time.",
       .apply = [options](values given) { options->request.base = given[0]; }},
      {.names = "BAD",
       .help = "A later commit that is slower, or faster.",
       .apply = [options](values given) { options->request.target = given[0]; }},
      {.names = "--from",
       .value_name = "PATH",
       .help = "Follow the state that changed most in this saved comparison, among those that "
               "--suite, -b and -a choose. Its sides are the default GOOD and BAD.",
       .apply = [asked](values given) { asked->from = saved_comparison(given[0]); }},
      {.names = "--fetch",
       .value_name = "COMMAND",
       .help = "Instead of building, run this to put a build of {commit} in the folder {build}. "
               "If it fails, that commit is skipped.",
       .apply =
           [asked](values given) {
             if (given[0].find("{commit}") == std::string::npos ||
                 given[0].find("{build}") == std::string::npos) {
               throw bad_input("the command needs both {commit} and {build}");
             }
             asked->fetch = given[0];
           }},
  };
  add_build_flags(flags, {options, &options->request.build}, true);
  // No step is of the working tree.
  std::erase_if(flags, [](const flag& one) { return one.names.ends_with("-target-build"); });
  std::ranges::move(race_flags(options, output_format::json), std::back_inserter(flags));
  return {.name = "bisect",
          .summary = "Find the commit that made it slower, or faster.",
          .details =
              "Exit status: 0 an improvement or no change, 1 a slowdown, 2 bad usage or input,\n"
              "3 it could not finish.",
          .flags = std::move(flags),
          .run = [=] { return run(*asked, *options); }};
}
}  // namespace photofinish::cli
