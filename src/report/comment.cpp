#include "report/markdown_parts.hpp"
#include "report/report.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::report {
namespace {
/// Where the code span that opens at `start` ends.
std::size_t end_of_code(const std::string& text, std::size_t start) {
  const auto content = std::min(text.find_first_not_of('`', start), text.size());
  const auto fence = text.substr(start, content - start);
  const auto closing = text.find(fence, content);
  return closing == std::string::npos ? content : closing + fence.size();
}

/// GitHub finds mentions, issue numbers and addresses after it has undone Markdown's escapes. A
/// space of no width after their first sign stops it.
std::string without_links(const std::string& text) {
  constexpr std::string_view no_width = "\u200B";
  const auto lower = lower_case(text);
  std::string inert;
  for (std::size_t at = 0; at < text.size();) {
    const bool is_escape = text[at] == '\\';
    const auto end =
        text[at] == '`' ? end_of_code(text, at) : std::min(at + (is_escape ? 2 : 1), text.size());
    inert.append(text, at, end - at);
    const auto passed = std::string_view(lower).substr(0, end);
    if (passed.ends_with('@') || passed.ends_with("\\#") || passed.ends_with(":/") ||
        passed.ends_with("www") || passed.ends_with("gh-")) {
      inert += no_width;
    }
    at = end;
  }
  return inert;
}
}  // namespace

std::string comment_view(const compare::comparison& result) {
  const auto as_comment = [](const std::string& report) {
    return comment_marker + ("\n" + without_links(report));
  };
  auto comment = as_comment(markdown_view(result));
  for (auto room = markdown::longest_comment; comment.size() > markdown::longest_comment;) {
    room -= room / 16;
    comment = as_comment(markdown::abridged_report(result, room));
  }
  return comment;
}
}  // namespace photofinish::report
