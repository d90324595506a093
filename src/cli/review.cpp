#include "review/review.hpp"

#include "cli/command.hpp"
#include "repo/github.hpp"
#include "review/gather/references.hpp"
#include "review/views/views.hpp"
#include "saved/saved.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"

#include <memory>

namespace photofinish::cli {
namespace {
enum class review_format { text, markdown, json, sarif, github };

struct review_options {
  review::request asked;
  review_format format = review_format::text;
  bool colour = true;
  std::optional<review::severity> fails_on;
};

compare::comparison attached_race(const std::string& file) {
  auto content = saved::open(file, {}, formats::samples::leave, {});
  if (auto* result = std::get_if<compare::comparison>(&content)) return std::move(*result);
  throw bad_input(formatted("{} is one run, not a comparison", file));
}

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
  auto screen = terminal_at(STDOUT_FILENO);
  screen.has_colour = screen.has_colour && options.colour;
  return review::terminal_view(made, screen);
}

exit_code run_review(const review_options& options) {
  if (options.asked.mode == review::mode::context && options.asked.reviewer.empty() &&
      (options.format >= review_format::sarif || options.fails_on)) {
    throw bad_input("the context has no findings. Ask for 'photofinish review feedback'.");
  }
  catch_interrupts();
  const auto made = review::run(options.asked);
  write_all(STDOUT_FILENO, review_view(made, options), "the standard output");
  if (!made.reviewer_failure.empty()) throw cannot_finish(made.reviewer_failure);
  const bool fails =
      options.fails_on && !made.findings.empty() && made.findings[0].level <= *options.fails_on;
  return fails ? exit_code::regression : exit_code::fine;
}

std::vector<flag> review_flags(const std::shared_ptr<review_options>& options) {
  using typed = const std::vector<std::string>&;
  auto* const asked = &options->asked;
  return {
      {"MODE", "", "context (the default), feedback or adversarial.",
       [=](typed given) {
         asked->mode = choice<review::mode>("mode", given[0],
                                            {review::mode_names.begin(), review::mode_names.end()});
       }},
      {"--base-ref,--base", "REF",
       "What the change is meant for (default: the pull request's base, else upstream main).",
       [=](typed given) { asked->base_ref = given[0]; }},
      {"--no-fetch", "", "Do not fetch the base first.", [=](typed) { asked->fetches = false; }, 0},
      {"--offline", "", "Do not fetch, and do not ask GitHub.",
       [=](typed) { asked->fetches = asked->asks_github = false; }, 0},
      {"--pr", "NUMBER|URL", "Review this pull request's head, and not the checkout.",
       [=](typed given) { asked->pull_request = repo::pull_request_reference(given[0]); }},
      {"--issue", "NUMBER|URL", "Read this issue too. May be repeated.",
       [=](typed given) { asked->issues.push_back(issue_named_by(given[0])); }, 1, true},
      {"--repo", "OWNER/NAME", "The repository on GitHub (default: that of the base's remote).",
       [=](typed given) { asked->project = given[0]; }},
      {"--patch", "", "Append the whole diff.", [=](typed) { asked->shows_patch = true; }, 0},
      {"--comparison", "FILE", "The change's race: a comparison.json, or its folder.",
       [=](typed given) { asked->race = attached_race(given[0]); }},
      {"--reviewer", "COMMAND",
       "A shell command that reads the brief on its standard input, and prints findings as JSON.",
       [=](typed given) { asked->reviewer = given[0]; }},
      {"--reviewer-timeout", "TIME", "When to stop it (default 10m).",
       [=](typed given) { asked->reviewer_seconds = parse_duration(given[0]); }},
      {"--fail-on", "SEVERITY", "Exit 1 on a finding this severe: error, warning or note.",
       [=](typed given) {
         options->fails_on = choice<review::severity>(
             "severity", given[0], {review::severity_names.begin(), review::severity_names.end()});
       }},
      {"--format", "FORMAT", "One of text, markdown, json, sarif, github (default text).",
       [=](typed given) {
         options->format = choice<review_format>("format", given[0],
                                                 {"text", "markdown", "json", "sarif", "github"});
       }},
      {"--no-color", "", "No colour, even on a terminal.", [=](typed) { options->colour = false; },
       0}};
}
}  // namespace

subcommand review_command() {
  const auto options = std::make_shared<review_options>();
  return {.name = "review",
          .summary = "Gather a change's context, check it, or question it.",
          .details =
              "It posts nothing, and runs none of the change's code.\n"
              "Exit status: 0 reviewed; 1 a finding reached --fail-on; 2 bad usage, no\n"
              "repository or no merge base; 3 the reviewer failed.",
          .flags = review_flags(options),
          .run = [options] { return run_review(*options); }};
}
}  // namespace photofinish::cli
