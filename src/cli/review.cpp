#include "review/review.hpp"

#include "cli/output.hpp"
#include "cli/saved_comparison.hpp"
#include "repo/github.hpp"
#include "review/gather/references.hpp"
#include "review/views/views.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"

namespace photofinish::cli {
namespace {
enum class review_format { text, markdown, json, sarif, github };

struct review_options {
  review::request asked;
  review_format format = review_format::text;
  output_options output;
  std::optional<std::string> race_file;
  std::optional<review::severity> fails_on;
};

std::string issue_named_by(const std::string& typed) {
  auto reference = parse_integer(typed) ? "#" + typed : typed;
  if (review::references_in(reference).size() == 1) return reference;
  throw bad_input(formatted("'{}' is not an issue, like 12, OWNER/NAME#12 or its URL", typed));
}

std::string review_view(const review::report& made, const review_options& options) {
  if (options.format == review_format::markdown) return review::markdown_view(made);
  if (options.format == review_format::json) return review::json_view(made);
  if (options.format == review_format::sarif) return review::sarif_view(made);
  if (options.format == review_format::github) return review::annotations_view(made);
  return review::terminal_view(made, screen_for(options.output));
}

exit_code run_review(review_options& options) {
  if (options.race_file) options.asked.race = saved_comparison(*options.race_file);
  if (options.asked.mode == review::mode::context && options.asked.reviewer.empty() &&
      (options.format >= review_format::sarif || options.fails_on)) {
    throw bad_input("the context has no findings. Ask for 'photofinish review feedback'.");
  }
  catch_interrupts();
  const auto made = review::run(options.asked);
  print_text(review_view(made, options));
  if (!made.reviewer_failure.empty()) throw cannot_finish(made.reviewer_failure);
  const bool fails =
      options.fails_on && !made.findings.empty() && made.findings[0].level <= *options.fails_on;
  return fails ? exit_code::regression : exit_code::fine;
}

flag_list change_flags(review::request& asked) {
  return {
      choice_flag<review::mode>(
          "mode", asked.mode,
          {.names = "MODE",
           .help = "context (the default), feedback or adversarial.",
           .choices = {review::mode_names.begin(), review::mode_names.end()}}),
      {.names = "--base-ref,--base",
       .value_name = "REF",
       .help =
           "What the change is meant for (default: the pull request's base, else upstream main).",
       .apply = stores(asked.base_ref),
       .takes = value_kind::git_ref},
      switch_flag("--no-fetch", "Do not fetch the base first.", asked.fetches, false),
      {.names = "--offline",
       .help = "Do not fetch, and do not ask GitHub.",
       .apply = [&asked](values) { asked.fetches = asked.asks_github = false; },
       .value_count = 0},
      {.names = "--pr",
       .value_name = "NUMBER|URL",
       .help = "Review this pull request's head, and not the checkout.",
       .apply = stores(asked.pull_request, repo::pull_request_reference)},
      {.names = "--issue",
       .value_name = "NUMBER|URL",
       .help = "Read this issue too. Repeatable.",
       .apply = [&asked](values given) { asked.issues.push_back(issue_named_by(given[0])); },
       .repeatable = true},
      {.names = "--repo",
       .value_name = "OWNER/NAME",
       .help = "The repository on GitHub (default: that of the base's remote).",
       .apply = stores(asked.project)}};
}

flag_list finding_flags(review_options& options) {
  auto& asked = options.asked;
  return {switch_flag("--patch", "Append the whole diff.", asked.shows_patch),
          {.names = "--comparison",
           .value_name = "FILE",
           .help = "The change's race: a comparison.json, or its folder.",
           .apply = stores(options.race_file),
           .takes = value_kind::file},
          {.names = "--reviewer",
           .value_name = "COMMAND",
           .help = "A shell command that reads the brief on its standard input, and prints "
                   "findings as JSON.",
           .apply = stores(asked.reviewer)},
          {.names = "--reviewer-timeout",
           .value_name = "TIME",
           .help = "When to stop it (default 10m).",
           .apply = stores(asked.reviewer_seconds, parse_duration)},
          choice_flag<review::severity>(
              "severity", options.fails_on,
              {.names = "--fail-on",
               .value_name = "SEVERITY",
               .help = "Exit 1 on a finding this severe: error, warning or note.",
               .choices = {review::severity_names.begin(), review::severity_names.end()}}),
          choice_flag<review_format>("format", options.format,
                                     format_flag({"text", "markdown", "json", "sarif", "github"})),
          no_color_flag(options.output)};
}
}  // namespace

subcommand review_command() {
  const auto options = std::make_shared<review_options>();
  return {.name = "review",
          .summary = "Gather a change's context, check it, or question it.",
          .details = "It posts nothing, and runs none of the change's code.",
          .flags = concatenated({change_flags(options->asked), finding_flags(*options)}),
          .examples = {{"What this branch is for, and how to read it", "photofinish review"},
                       {"A pull request's findings, failing on an error",
                        "photofinish review feedback --pr 123 --fail-on error"},
                       {"Questions about the design, without the network",
                        "photofinish review adversarial --offline"}},
          .exits = {.fine = "Reviewed.",
                    .regression = "A finding reached --fail-on.",
                    .bad_input = "Bad usage, no repository or no merge base.",
                    .could_not_finish = "The reviewer failed."},
          .run = [options] { return run_review(*options); }};
}
}  // namespace photofinish::cli
