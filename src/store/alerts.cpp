#include "report/markdown_parts.hpp"
#include "store/history.hpp"
#include "store/history_file.hpp"
#include "store/phrases.hpp"
#include "support/keeper.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::store {
namespace {
/// Keeps the steps for the worse that were never announced.
void keep_news(std::vector<step>& steps, const std::set<std::string>& announced,
               const std::vector<revision>& revisions) {
  std::erase_if(steps, [&](const step& found) {
    return !found.is_regression() || !revisions[found.revision].is_commit();
  });
  for (std::size_t at = 0; at < revisions.size() && !steps.empty(); ++at) {
    if (!revisions[at].is_commit() || !announced.contains(revisions[at].side.sha)) continue;
    if (std::erase_if(steps, [&](const step& found) { return found.revision == at; }) > 0) continue;
    // Closer races, such as a bisection's, have moved the announced step to an earlier commit.
    const auto later = std::ranges::upper_bound(steps, at, {}, &step::revision);
    if (later != steps.begin()) steps.erase(later - 1);
  }
}

/// Every step, as Markdown that fits a comment on GitHub.
std::string alert_view(const trends& news) {
  std::multimap<double, std::string, std::greater<>> by_size;
  // As code, a name can neither mention anyone nor become a link.
  const auto code = [](const std::string& text) {
    return markdown_code(shortened(printable(text), 200));
  };
  for (const auto& [on, states] : news.series) {
    for (const auto& one : states) {
      for (const auto& found : one.steps) {
        by_size.emplace(found.delta.value_or(HUGE_VAL),
                        formatted("- **{}**: {} on {}, in {}\n", step_phrase(found),
                                  code(name_of(one)), code(platform_phrase(on)),
                                  code(revision_phrase(news.revisions[found.base]) + ".." +
                                       revision_phrase(news.revisions[found.revision]))));
      }
    }
  }
  auto text = formatted("# {}\n\n", counted(by_size.size(), "new regression"));
  constexpr std::size_t room_for_the_end = 500;
  auto unlisted = by_size.size();
  for (const auto& [size, line] : by_size) {
    if (text.size() + line.size() + room_for_the_end > report::markdown::longest_comment) break;
    text += line;
    --unlisted;
  }
  if (unlisted > 0) text += formatted("- and {} smaller ones\n", unlisted);
  return text +
         "\n`photofinish history` shows the trends. For a slowdown in `GOOD..BAD`, "
         "`photofinish bisect GOOD BAD` finds the commit.\n";
}

void post(const std::string& message, const std::string& shell_command) {
  const auto input = file_in_memory(message);
  const auto script = formatted("exec <&{}\n{}", keeper::inherited_descriptor, shell_command);
  const auto status =
      child_process({.arguments = shell_arguments(script)},
                    {.output = STDOUT_FILENO, .errors = STDERR_FILENO, .inherited = input.get()})
          .wait();
  if (status.succeeded()) return;
  throw cannot_finish(formatted("the command of --announce {}. The alert is kept for the next time",
                                status.describe()));
}
}  // namespace

std::string announce(const fs::path& file, const std::string& shell_command) {
  if (!fs::exists(file)) throw bad_input("there is no history " + file.string());
  // The lock is held until the post is made, so that two processes cannot both make it.
  history_file history(file, history_file::access::write);
  // Unlike times, paired changes carry over to a new driver or toolkit, and are no news there.
  auto races = history.races();
  for (auto& race : races) race.platform = {.gpu = race.platform.gpu, .cpu = race.platform.cpu};

  auto news = trends_in(history, races, history.states());
  std::size_t count = 0;
  for (auto& [on, states] : news.series) {
    for (auto& one : states) {
      keep_news(one.steps, history.announced(on.processor(), one.state.id), news.revisions);
      for (const auto& found : one.steps) {
        history.mark_announced(on.processor(), one.state.id,
                               news.revisions[found.revision].side.sha);
      }
      count += one.steps.size();
    }
  }
  if (count == 0) return "No new regression.";
  post(alert_view(news), shell_command);
  history.commit();
  return formatted("Announced {}.", counted(count, "regression"));
}
}  // namespace photofinish::store
