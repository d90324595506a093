#include "ci/changes/changed_paths.hpp"
#include "ci/changes/impact.hpp"
#include "ci/files/github_output.hpp"
#include "ci/matrix/expand.hpp"
#include "ci/matrix/plan_views.hpp"
#include "ci/summary/summary.hpp"
#include "cli/output.hpp"
#include "repo/github.hpp"
#include "support/pattern.hpp"

#include <iterator>
#include <limits>
#include <sstream>

namespace photofinish::cli {
namespace {
struct ci_options {
  output_options output;
  bool lists_all = false;
};

struct matrix_options : ci_options {
  ci::matrix_request request;
  std::string plan_file;
  std::optional<ci::github_layout> layout;
};

struct changes_options : ci_options {
  std::string projects_file = "ci/project_files_and_dependencies.yaml";
  std::string base;
  std::string head = "HEAD";
  std::string paths_file;
  bool reads_standard_input = false;
};

struct summary_options : ci_options {
  ci::summary_request request;
  std::string pull_request;
  std::string head;
};

std::string not_empty(const std::string& text) {
  if (text.empty()) throw bad_input("its value is empty");
  return text;
}

flag ci_text_flag(const char* names, const char* value_name, const char* help, std::string& target,
                  value_kind takes = value_kind::other) {
  return {.names = names,
          .value_name = value_name,
          .help = help,
          .apply = stores(target, not_empty),
          .takes = takes};
}

flag ci_projects_flag(const char* names, const char* help, std::optional<ci::strings>& target) {
  return {.names = names,
          .value_name = "'PROJECT...'",
          .help = help,
          .apply =
              [&target](values given) {
                auto& projects = target ? *target : target.emplace();
                std::istringstream words(given[0]);
                for (std::string word; words >> word;) projects.push_back(word);
              },
          .repeatable = true};
}

void print_ci_view(const ci_options& options, const auto& result, auto... extent) {
  const auto format = options.output.format();
  print_text(format == output_format::json       ? ci::json_view(result)
             : format == output_format::markdown ? ci::markdown_view(result, extent...)
                                                 : ci::terminal_view(result, extent...));
}

exit_code run_matrix(const matrix_options& options) {
  if (options.layout && options.output.asked_format) {
    throw bad_input("--github prints the matrices instead of a report, so it takes no --format");
  }
  const auto planned = ci::expand_matrix(options.request);
  if (options.layout) {
    print_text(ci::github_matrices(planned, *options.layout));
  } else {
    print_ci_view(options, planned);
  }
  if (!options.plan_file.empty()) write_file(options.plan_file, ci::json_view(planned));
  return exit_code::fine;
}

exit_code run_changes(const changes_options& options) {
  constexpr std::size_t brief_files = 20;
  const std::vector sources{!options.base.empty(), !options.paths_file.empty(),
                            options.reads_standard_input};
  if (std::ranges::count(sources, true) != 1) {
    throw bad_input("give exactly one of BASE [HEAD], --paths FILE and --stdin");
  }
  const auto paths =
      options.base.empty()
          ? ci::paths_listed_in(options.reads_standard_input ? "/dev/stdin" : options.paths_file)
          : ci::paths_between(options.base, options.head);
  const auto found = ci::impact_of(paths, options.projects_file);
  ci::set_step_outputs(ci::build_lists(found));
  print_ci_view(options, found,
                options.lists_all ? std::numeric_limits<std::size_t>::max() : brief_files);
  return exit_code::fine;
}

void check_summary_flags(const summary_options& options) {
  const auto& asked = options.request;
  if (asked.plan_file.empty()) throw bad_input("name the PLAN that `ci matrix --plan` wrote");
  if (!asked.run.empty() && !asked.jobs_file.empty()) {
    throw bad_input("give --run or --jobs, not both");
  }
  if (asked.run.empty() && asked.jobs_file.empty() && asked.results_folder.empty()) {
    throw bad_input("say how the jobs ended, with --run, --jobs or --results");
  }
  if (!asked.repository.empty() && asked.run.empty()) throw bad_input("--repo needs --run");
  if (options.head.empty()) return;
  if (options.pull_request.empty()) throw bad_input("--head needs --comment");
  if (!whole_name_matcher("[0-9a-f]{40}|[0-9a-f]{64}")(options.head)) {
    throw bad_input("--head needs a commit's whole hash");
  }
}

exit_code run_summary(const summary_options& options) {
  check_summary_flags(options);
  const auto summary = ci::summarise(options.request);
  print_ci_view(options, summary, options.lists_all);
  if (!options.pull_request.empty()) ci::post_summary(summary, options.pull_request, options.head);
  return summary.passed() ? exit_code::fine : exit_code::regression;
}

subcommand matrix_command() {
  const auto options = std::make_shared<matrix_options>();
  auto& asked = options->request;
  const flag_list flags{
      ci_text_flag("FILE", "", "The matrix (default ci/matrix.yaml).", asked.file,
                   value_kind::file),
      ci_text_flag("--workflow", "NAME", "The one to expand (default pull_request).",
                   asked.workflow),
      ci_projects_flag("--full", "Only these projects, as in FULL_BUILD.", asked.full),
      ci_projects_flag("--lite", "And these from the lite workflow, as in LITE_BUILD.", asked.lite),
      switch_flag("--ignore-override", "Pass over the override workflow.", asked.ignores_override),
      ci_text_flag("--plan", "FILE", "Also save the jobs there, for `ci summary`.",
                   options->plan_file, value_kind::file),
      choice_flag<ci::github_layout>(
          "layout", options->layout,
          {.names = "--github",
           .value_name = "stages|groups",
           .help =
               "Print GitHub Actions matrices, as lines for $GITHUB_OUTPUT: one for each stage, or "
               "one of groups that each have their own.",
           .choices = {"stages", "groups"}})};
  return {.name = "matrix",
          .summary = "Expand a YAML matrix to its jobs.",
          .flags = concatenated({flags, output_flags(options->output, output_format::json)}),
          .examples =
              {{"The jobs of a pull request", "photofinish ci matrix"},
               {"In a workflow's step, keeping the plan for `ci summary`",
                "photofinish ci matrix --github stages --plan plan.json >> \"$GITHUB_OUTPUT\""}},
          .run = [options] { return run_matrix(*options); }};
}

subcommand changes_command() {
  const auto options = std::make_shared<changes_options>();
  const flag_list flags{
      ci_text_flag("BASE", "", "The ref that the change is meant for.", options->base,
                   value_kind::git_ref),
      ci_text_flag("HEAD", "", "The change (default HEAD), taken from where it left BASE.",
                   options->head, value_kind::git_ref),
      ci_text_flag("--paths", "FILE", "The changed paths instead: one a line, or parted by NULs.",
                   options->paths_file, value_kind::file),
      switch_flag("--stdin", "The same from the standard input.", options->reads_standard_input),
      ci_text_flag("--projects", "FILE",
                   "The projects (default ci/project_files_and_dependencies.yaml).",
                   options->projects_file, value_kind::file),
      switch_flag("--all", "List every changed file, not 20 a project.", options->lists_all)};
  return {.name = "changes",
          .summary = "Tell which projects need a full or a lite build.",
          .details = "FULL_BUILD and LITE_BUILD also go to $GITHUB_OUTPUT.",
          .flags = concatenated({flags, output_flags(options->output, output_format::json)}),
          .examples = {{"For HEAD, from where it left origin/main",
                        "photofinish ci changes origin/main"},
                       {"For the uncommitted changes",
                        "git diff --name-only HEAD | photofinish ci changes --stdin"}},
          .exits = {.could_not_finish = "The clone could not be deepened."},
          .run = [options] { return run_changes(*options); }};
}

subcommand summary_command() {
  const auto options = std::make_shared<summary_options>();
  auto& asked = options->request;
  const flag_list flags{
      {.names = "PLAN",
       .help = "The file of `ci matrix --plan`.",
       .apply = stores(asked.plan_file, not_empty),
       .takes = value_kind::file,
       .required = true},
      ci_text_flag("--run", "NUMBER|URL", "Ask GitHub for this run's jobs, through gh.", asked.run),
      ci_text_flag("--repo", "[HOST/]OWNER/NAME", "Whose run that number is.", asked.repository),
      ci_text_flag("--jobs", "FILE", "GitHub's list of the jobs, saved before.", asked.jobs_file,
                   value_kind::file),
      ci_text_flag("--results", "FOLDER",
                   "Has ID/outcome and ID/sccache_stats.json for the jobs that left them.",
                   asked.results_folder, value_kind::folder),
      ci_text_flag("--step", "NAME", "The step with the main command (default: the longest).",
                   asked.main_step),
      ci_text_flag("--race", "FILE", "Show the verdict of this comparison.json, or its folder.",
                   asked.race_file, value_kind::file),
      {.names = "--comment",
       .value_name = "NUMBER|URL",
       .help = "Post the summary on this pull request, in place of the last.",
       .apply = stores(options->pull_request, repo::pull_request_reference)},
      ci_text_flag("--head", "SHA", "Post only while the pull request is at this commit.",
                   options->head),
      switch_flag("--all", "Leave nothing out of the text. Markdown may then fill a run's page.",
                  options->lists_all)};
  return {.name = "summary",
          .summary = "Report a run's passes and times, with blame by tag.",
          .flags = concatenated({flags, output_flags(options->output, output_format::json)}),
          .examples = {{"A run on GitHub, with what its jobs left in results/",
                        "photofinish ci summary plan.json --run 1234 --results results"},
                       {"Post it on the pull request",
                        "photofinish ci summary plan.json --run 1234 --comment 123"}},
          .exits = {.fine = "Every job of the matrix passed.",
                    .regression = "One did not, or the override workflow was used.",
                    .could_not_finish = "GitHub did not answer."},
          .run = [options] { return run_summary(*options); }};
}
}  // namespace

subcommand ci_command() {
  return {
      .name = "ci",
      .summary = "Plan the jobs of CI, and report on them.",
      .examples = {{"Which projects does this branch touch?", "photofinish ci changes origin/main"},
                   {"Plan the jobs for two of them",
                    "photofinish ci matrix --full 'cub thrust' --plan plan.json"},
                   {"Report on the run", "photofinish ci summary plan.json --run 1234"}},
      .children = {matrix_command(), changes_command(), summary_command()}};
}
}  // namespace photofinish::cli
