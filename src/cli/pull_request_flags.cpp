#include "cli/pull_request_flags.hpp"

#include "ab/comment.hpp"
#include "repo/github.hpp"
#include "support/pattern.hpp"

namespace photofinish::cli {
flag_list pull_request_flags(ab::request& asked, pull_request_options& options) {
  return {
      {.names = "--pr",
       .value_name = "NUMBER|URL",
       .help = "Race a pull request, through gh. This runs its code on this machine.",
       .apply = stores(asked.pull_request, repo::pull_request_reference)},
      switch_flag("--comment",
                  "Post the report on the pull request, or update the one posted before.",
                  options.comment),
      report_only_flag(options.report_only),
      {.names = "--accept",
       .value_name = "PATTERN",
       .help = "Accept the slowdowns of the benchmarks or suites whose whole name matches this "
               "regular expression. Repeatable.",
       .apply =
           [&asked](values given) {
             whole_name_matcher(given[0]);
             asked.accepted.push_back(given[0]);
           },
       .repeatable = true},
  };
}

void check(const pull_request_options& options, const ab::request& asked) {
  if (asked.executables && !asked.pull_request.empty()) {
    throw bad_input("--executables uses no git, so it takes no --pr");
  }
  if (options.comment && asked.race.shard) {
    throw bad_input(
        "a shard is only a part of the race, so it takes no --comment. Join the shards with "
        "`photofinish merge`, and post that with `photofinish comment`.");
  }
  if (options.comment && asked.pull_request.empty()) throw bad_input("--comment needs --pr");
}

exit_code deliver(const compare::comparison& result, const output_options& output,
                  const pull_request_options& options) {
  const auto code = exit_code_of(result, options.report_only);
  print(result, output);
  if (!options.comment || !result.pull_request || result.unfinished == interrupted().what()) {
    return code;
  }
  try {
    ab::post_comment(result, result.pull_request->url);
    return code;
  } catch (const std::exception& error) {
    progress::say(formatted("error: the comment was not posted: {}\nThe result is in {}.",
                            error.what(), result.folder));
    return code == exit_code::fine ? exit_code::could_not_finish : code;
  }
}
}  // namespace photofinish::cli
