#include "review/reviewer.hpp"

#include "review/checks/catalog.hpp"
#include "review/gather/feed.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::review {
namespace {
constexpr std::size_t most_reply_bytes = 4 << 20;
constexpr int deepest_reply = 16;
constexpr std::size_t longest_remark = 4000;

struct unusable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

json reply_in(std::string_view output) {
  output = trimmed(output);
  // Assistants fence their JSON, however they are asked.
  if (output.starts_with("```") && output.ends_with("```") && output.find('\n') != output.npos) {
    output.remove_suffix(3);
    output.remove_prefix(output.find('\n'));
  }
  try {
    auto reply = json::parse(output, [](int depth, json::parse_event_t, json&) {
      if (depth > deepest_reply)
        throw unusable(formatted("its reply nests over {} deep", deepest_reply));
      return true;
    });
    if (reply.is_array()) return {{"findings", std::move(reply)}};
    if (reply.contains("findings") || reply.contains("questions") || reply.contains("summary"))
      return reply;
    throw unusable("its reply has no 'findings', 'questions' or 'summary'");
  } catch (const json::exception& error) {
    throw unusable(formatted("its reply is not JSON: {}", shortened(error.what(), 300)));
  }
}

std::string text_under(const json& item, const char* key) {
  const auto found = item.find(key);
  if (found == item.end() || !found->is_string()) return "";
  return shortened(trimmed(found->get_ref<const std::string&>()), longest_remark);
}

place place_in(const json& item, change& reviewed) {
  fs::path path = text_under(item, "file");
  if (path.is_absolute()) path = path.lexically_relative(reviewed.git.directory);
  const std::string file = path.lexically_normal();
  const auto given = item.find("line");
  const auto line = given == item.end() ? std::nullopt
                                        : parse_number(given->is_string() ? text_under(item, "line")
                                                                          : json_text(*given));
  if (file.empty() || !line) throw unusable("it has no 'file' and 'line'");

  const bool is_deleted = reviewed.find(file) != nullptr && reviewed.find(file)->is_deleted();
  const auto* text = (is_deleted ? reviewed.base : reviewed.head).text_of(file);
  if (text == nullptr) throw unusable(formatted("there is no file {}", file));
  const auto lines =
      std::ranges::count(*text, '\n') + (text->empty() || text->ends_with('\n') ? 0 : 1);
  if (*line < 1 || *line > lines || *line != std::floor(*line))
    throw unusable(formatted("{} has no line {}", file, *line));
  return {file, static_cast<int>(*line), is_deleted};
}

severity severity_in(const json& item) {
  const auto given = lower_case(text_under(item, "severity"));
  if (starts_with_any(given, {"error", "critical", "blocker", "high"})) return severity::error;
  return starts_with_any(given, {"note", "info", "low", "nit"}) ? severity::note
                                                                : severity::warning;
}

void merge_finding(const json& item, change& reviewed, report& into) {
  auto one = checks::reviewer.at(place_in(item, reviewed), text_under(item, "problem"));
  if (one.problem.empty()) throw unusable("it has no 'problem'");
  one.level = severity_in(item);
  one.consequence = text_under(item, "consequence");
  // It was shown ours, and may hand them back.
  for (const auto* list : {&into.findings, &into.silenced}) {
    for (const auto& known : *list) {
      if (known.at == one.at && known.problem == one.problem) return;
    }
  }
  into.findings.push_back(std::move(one));
}

void merge_question(const json& item, change& reviewed, report& into) {
  question one{theme::reviewer, place_in(item, reviewed), text_under(item, "question")};
  if (one.text.empty()) throw unusable("it has no 'question'");
  if (std::ranges::count(into.questions, one.text, &question::text) == 0)
    into.questions.push_back(one);
}

void merge_each(const json& reply, const std::string& kind, decltype(merge_finding) merge,
                change& reviewed, report& into) {
  constexpr std::size_t most_items = 1000;
  const auto list = reply.find(kind + "s");
  if (list == reply.end() || list->is_null()) return;
  if (!list->is_array() || list->size() > most_items) {
    throw unusable(formatted("its '{}s' must be a list of at most {}", kind, most_items));
  }
  for (std::size_t index = 0; index < list->size(); ++index) {
    try {
      merge((*list)[index], reviewed, into);
    } catch (const unusable& error) {
      into.dropped.push_back(
          formatted("The reviewer's {} {} was dropped: {}.", kind, index + 1, error.what()));
    }
  }
}
}  // namespace

void consult_reviewer(const request& asked, const std::string& brief, change& reviewed,
                      report& into) {
  const auto done =
      feed({.arguments = shell_arguments(asked.reviewer), .directory = into.range.root}, brief,
           asked.reviewer_seconds, most_reply_bytes);
  try {
    if (!done.status) {
      throw unusable(formatted("it was stopped at the limit of {} or {}",
                               format_duration(asked.reviewer_seconds),
                               format_bytes(most_reply_bytes)));
    }
    if (!done.status->succeeded()) throw unusable("it " + done.status->describe());
    const auto reply = reply_in(done.output);
    into.reviewer_summary = text_under(reply, "summary");
    merge_each(reply, "finding", merge_finding, reviewed, into);
    merge_each(reply, "question", merge_question, reviewed, into);
  } catch (const unusable& error) {
    into.reviewer_failure = formatted("The reviewer failed: {}.", error.what());
  }
}
}  // namespace photofinish::review
