#include "ab/comment.hpp"
#include "cli/command.hpp"
#include "cli/saved_comparison.hpp"
#include "repo/github.hpp"
#include "support/files.hpp"

namespace photofinish::cli {
namespace {
constexpr std::uintmax_t most_bytes = 128 << 20;

compare::comparison untrusted_comparison(fs::path file) {
  if (fs::is_directory(file)) file /= "comparison.json";
  if (!fs::is_regular_file(file)) throw bad_input(formatted("{} is not a file", file.string()));
  if (fs::file_size(file) > most_bytes) {
    throw bad_input(formatted("{} is over the limit of {} bytes", file.string(), most_bytes));
  }
  return saved_comparison(file);
}
}  // namespace

subcommand comment_command() {
  const auto file = std::make_shared<std::string>();
  const auto reference = std::make_shared<std::string>();
  return {.name = "comment",
          .summary = "Post a pull request's saved race as a comment.",
          .details = "It runs none of the pull request's code, and takes the file for untrusted.",
          .flags = {{.names = "FILE",
                     .help = "The comparison.json of a race with --pr, or its folder.",
                     .apply = stores(*file),
                     .takes = value_kind::file,
                     .required = true},
                    {.names = "--pr",
                     .value_name = "NUMBER|URL",
                     .help = "The pull request. Its head must still be the commit raced.",
                     .apply = stores(*reference, repo::pull_request_reference),
                     .required = true}},
          .examples = {{"Post a race that ran without the right to comment",
                        "photofinish comment benchmark_compare/20260105_031500 --pr 123"}},
          .exits = {.fine = "Posted.",
                    .bad_input = "Bad usage or input, or a stale result.",
                    .could_not_finish = "Not posted."},
          .run = [=] {
            if (file->empty() || reference->empty()) {
              throw bad_input("name the FILE to post, and the pull request with --pr");
            }
            ab::post_comment(untrusted_comparison(*file), *reference);
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
