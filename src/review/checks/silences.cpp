#include "review/checks/checks.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr std::string_view silence_marker = "photofinish: ignore ";

strings check_names() {
  strings names;
  for (const auto* one : checks::all) names.emplace_back(one->name);
  return names;
}

/// The reason in a comment on the finding's line, or alone on the lines above it.
std::string reason_in_comments(const source& file, const finding& found, strings& unknown) {
  int line = found.at.line;
  const auto& comments = file.lexed.comments;
  for (auto one = comments.rbegin(); one != comments.rend() && one->last_line + 1 >= line; ++one) {
    if (one->line > found.at.line) continue;
    if (one->line != found.at.line && one->follows_code) break;
    if (!one->follows_code) line = one->line;
    const auto marker = one->text.find(silence_marker);
    if (marker == std::string_view::npos) continue;
    auto rest = one->text.substr(marker + silence_marker.size());
    if (rest.ends_with("*/")) rest.remove_suffix(2);
    const auto end = std::min(rest.find_first_of(": \t"), rest.size());
    const auto reason = trimmed(rest.substr(std::min(end + 1, rest.size())));
    const std::string name(rest.substr(0, end));
    if (name == found.check) return reason.empty() ? "no reason is given" : std::string(reason);
    if (const auto names = check_names(); std::ranges::count(names, name) == 0) {
      const auto remark = formatted("The comment at {}:{} silences nothing: {}", found.at.file,
                                    one->line, not_among("check", name, names));
      if (std::ranges::count(unknown, remark) == 0) unknown.push_back(remark);
    }
  }
  return "";
}
}  // namespace

void check_silences(const workspace::review_config& config) {
  const auto names = check_names();
  for (const auto& silence : config.silences) {
    if (std::ranges::count(names, silence.check) > 0) continue;
    throw bad_input(formatted("{}:{}: {}", workspace::config_name, silence.line,
                              not_among("check", silence.check, names)));
  }
}

void apply_silences(change& reviewed, report& into) {
  for (const auto& silence : reviewed.config.review.silences) {
    const auto paths = reviewed.matching(silence.paths);
    for (auto& one : into.findings) {
      if (one.check == silence.check && (silence.paths.empty() || paths.contains(one.at.file))) {
        one.silenced_because = silence.reason;
      }
    }
  }
  findings kept;
  for (auto& one : into.findings) {
    const auto* file =
        one.silenced_because.empty() ? reviewed.head.source_of(one.at.file) : nullptr;
    if (file != nullptr) one.silenced_because = reason_in_comments(*file, one, into.unknown);
    (one.silenced_because.empty() ? kept : into.silenced).push_back(std::move(one));
  }
  into.findings = std::move(kept);
}
}  // namespace photofinish::review
