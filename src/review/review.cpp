#include "review/review.hpp"

#include "repo/checkout.hpp"
#include "review/challenge/challenge.hpp"
#include "review/checks/checks.hpp"
#include "review/gather/diff.hpp"
#include "review/gather/guides.hpp"
#include "review/gather/hub.hpp"
#include "review/gather/range.hpp"
#include "review/orient/orient.hpp"
#include "review/reviewer.hpp"
#include "review/views/views.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
workspace::config config_of_checkout(const repo::repository& user) {
  const auto file = user.root() / workspace::config_name;
  return fs::exists(file) ? workspace::parse_whole_config(read_file(file, 1 << 20)).racing
                          : workspace::config{};
}

/// The range, and what people have said about it.
void gather_intent(const request& asked, const repo::repository& user, report& into) {
  const auto config = config_of_checkout(user);
  range_finder finder(asked, user, config, into);
  hub github(asked, into);
  auto project = finder.likely_project();
  const auto pull = github.find_pull_request(user.current_branch(), project);
  finder.find(pull);
  if (pull) {
    project = {pull->host, pull->project};
    github.read_pull_request(*pull);
  }
  if (into.pull_request && !into.range.is_of_checkout)
    into.range.branch = into.pull_request->branch;
  into.range.project = project.name;
  into.commits = commits_between(user.commands(), into.range.merge_base, into.range.head);
  github.read_issues(project);
}

void examine(const request& asked, change& reviewed, report& into) {
  into.guides = guides_for(reviewed);
  if (into.guides.empty()) into.unknown.emplace_back("There is no AGENTS.md or CONTRIBUTING.md.");
  into.files = in_reading_order(reviewed);
  into.contracts = contracts_touched(reviewed, into.files);
  into.suites = suites_for(reviewed);

  findings found;
  if (asked.race || asked.mode == mode::feedback) check_race(reviewed, asked.race, into, found);
  if (asked.mode == mode::adversarial) into.questions = challenge(reviewed, into, asked.race);
  if (asked.mode != mode::feedback) return;
  check_benchmarks(reviewed, found);
  check_declarations(reviewed, found);
  check_flags_and_summaries(reviewed, found);
  check_tests(reviewed, found);
  into.findings = std::move(found);
}

/// Most severe first, and then as the files are read.
void rank_findings(report& into) {
  std::map<std::string, std::size_t> from_end;
  for (std::size_t index = 0; index < into.files.size(); ++index) {
    from_end[into.files[index].path] = into.files.size() - index;
  }
  std::multimap<std::tuple<severity, std::size_t, std::string, int>, finding> ranked;
  for (auto& one : into.findings) {
    ranked.emplace(
        std::tuple(one.level, into.files.size() - from_end[one.at.file], one.at.file, one.at.line),
        one);
  }
  into.findings.clear();
  for (auto& [rank, one] : ranked) into.findings.push_back(std::move(one));
}
}  // namespace

report run(const request& asked) {
  const repo::repository user(fs::current_path());
  report made{.mode = asked.mode};
  gather_intent(asked, user, made);
  const auto& range = made.range;

  // The snapshot of uncommitted work must not be written to the user's repository.
  const temporary_folder scratch;
  const repo::checkout store(user, scratch.path() / "review/source");
  auto tip = range.head;
  if (range.is_of_checkout) {
    made.uncommitted = uncommitted_files(user.commands());
    tip = store.snapshot_working_tree(range.head, user.untracked_repositories());
  }
  change reviewed(store.reader(), range.merge_base, tip);
  check_silences(reviewed.config.review);
  made.committed = tip == range.head ? reviewed.files
                                     : files_changed(reviewed.git, range.merge_base, range.head);
  examine(asked, reviewed, made);
  apply_silences(reviewed, made);
  for (const auto& [path, why] : reviewed.head.refusals) {
    made.unread_code.push_back(formatted("{} was not read as code: {}.", path, why));
  }

  if (asked.shows_patch || !asked.reviewer.empty()) {
    made.patch = patch_between(reviewed.git, range.merge_base, tip);
  }
  rank_findings(made);
  if (asked.reviewer.empty()) return made;
  consult_reviewer(asked, brief_view(made), reviewed, made);
  apply_silences(reviewed, made);
  rank_findings(made);
  if (!asked.shows_patch) made.patch.reset();
  return made;
}
}  // namespace photofinish::review
