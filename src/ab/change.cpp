#include "ab/change.hpp"

#include "ab/governing_config.hpp"
#include "ab/pull_request.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
void find_target(change& found, const request& asked, const repo::repository& user,
                 const repo::checkout& store) {
  auto& target = found.sides.target;
  found.is_working_tree = asked.target.empty();
  target.label = asked.target;
  found.commits.target = target.sha = user.commit_of(found.is_working_tree ? "HEAD" : asked.target);
  if (!found.is_working_tree) return;

  const auto nested = user.untracked_repositories();
  const auto branch = user.current_branch();
  target.label = branch.empty() ? "working tree" : "working tree on " + branch;
  found.commits.target = store.snapshot_working_tree(target.sha, nested);
  if (found.commits.target != target.sha) {
    target.uncommitted_hash = store.tree_of(found.commits.target);
  }
  if (!nested.empty()) {
    found.notes.push_back(formatted("Nested repositories that are not submodules are left out: {}.",
                                    join(nested, ", ")));
    progress::warn(found.notes.back());
  }
}

void find_base(change& found, const request& asked, const repo::repository& user) {
  auto& base = found.sides.base;
  if (asked.base.empty()) {
    const auto from = found.is_working_tree ? user.working_tree_parents()
                                            : repo::commit_list{found.commits.target};
    const auto point = found.config.fork_point_of(user, from);
    base = {.label = point.branch, .sha = point.commit};
    if (point.commits_behind > 0) {
      found.notes.push_back(
          formatted("The target is {} behind {}; base is where it left that branch.",
                    counted(point.commits_behind, "commit"), point.branch));
    }
  } else {
    base = {.label = asked.base, .sha = user.commit_of(asked.base)};
  }
  found.commits.base = base.sha;
}
}  // namespace

void change::describe(compare::comparison& result) const {
  result.sides = sides;
  result.notes = notes;
  result.pull_request = pull_request;
  result.acceptance.label = accepting_label;
}

change find_change(const request& asked, const repo::repository& user, const repo::checkout& store,
                   bool against_itself) {
  change found;
  if (asked.pull_request.empty()) {
    find_target(found, asked, user, store);
    found.config = config_of(found.commits.target, user, store);
    if (against_itself) return found;
    find_base(found, asked, user);
  } else {
    found = find_pull_request(asked, user, store);
  }
  found.paths = store.paths_that_differ(found.commits.base, found.commits.target);
  if (found.paths.empty()) {
    found.notes.insert(found.notes.begin(),
                       "Base and target have the same files. To race a commit that main already "
                       "has, add --base COMMIT~1.");
    progress::warn(found.notes.front());
  }
  return found;
}
}  // namespace photofinish::ab
