#include "ab/comment.hpp"

#include "repo/github.hpp"
#include "report/report.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
void require_current(const compare::comparison& result, const repo::pull_request& pull) {
  if (!result.pull_request) throw bad_input("this is not the result of a race with --pr");
  const auto& raced = *result.pull_request;
  if (raced.number != pull.number || lower_case(raced.url) != lower_case(pull.url)) {
    throw bad_input(formatted("this is the result of another pull request than {}", pull.url));
  }
  if (raced.head != pull.head || result.sides.target.sha != pull.head) {
    throw bad_input(formatted("this result is stale: it is of {}, but the head of {} is now {}",
                              printable(shortened(result.sides.target.sha, 64)), pull.url,
                              pull.head));
  }
}

void withdraw_label(compare::comparison& result) {
  for (auto& state : result.states) {
    if (state.accepted == compare::accepted_by::label) state.accepted.reset();
  }
}
}  // namespace

void post_comment(compare::comparison result, const std::string& reference) {
  if (result.shard) {
    throw bad_input(
        formatted("this is only shard {} of a race; post what `photofinish merge` gives",
                  describe(result.shard->part)));
  }
  const auto pull = repo::view_pull_request(reference);
  require_current(result, pull);
  result.saved_verdict.reset();
  result.hide_below = 0;
  if (!pull.has_label(result.acceptance.label)) withdraw_label(result);
  const auto url =
      repo::keep_one_comment(pull, report::comment_marker, report::comment_view(result));
  progress::say("Posted the report: " + url);
}
}  // namespace photofinish::ab
