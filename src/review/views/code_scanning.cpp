#include "review/checks/catalog.hpp"
#include "review/views/json_list.hpp"
#include "review/views/views.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <cctype>

namespace photofinish::review {
namespace {
constexpr check open_question{"question", severity::note, "A question that the change raises", ""};

findings findings_and_questions(const report& made) {
  auto all = made.findings;
  for (const auto& one : made.questions) all.push_back(open_question.at(one.at, one.text));
  return all;
}

std::string message_of(const finding& one) {
  return one.problem + (one.consequence.empty() ? "" : " " + one.consequence);
}

std::string percent_encoded(std::string_view text, bool (*is_plain)(unsigned char)) {
  std::string encoded;
  for (const unsigned char c : text) {
    encoded += is_plain(c) ? std::string(1, static_cast<char>(c)) : formatted("%{:02X}", c);
  }
  return encoded;
}

bool is_plain_in_uri(unsigned char c) {
  return std::isalnum(c) != 0 ||
         std::string_view("-._~/").find(static_cast<char>(c)) != std::string::npos;
}
bool is_plain_in_message(unsigned char c) { return c != '%' && c != '\r' && c != '\n'; }
bool is_plain_in_property(unsigned char c) {
  return is_plain_in_message(c) && c != ':' && c != ',';
}

/// In a SARIF message, square brackets make a link.
std::string sarif_text(std::string text) {
  replace_all(text, "[", "\\[");
  replace_all(text, "]", "\\]");
  return text;
}

json sarif_rule(const check& rule) {
  const json text{{"text", *rule.consequence == '\0' ? rule.summary : rule.consequence}};
  json described{{"id", rule.name}};
  described["shortDescription"]["text"] = rule.summary;
  described["fullDescription"] = text;
  described["help"] = text;
  described["defaultConfiguration"]["level"] = name_of(rule.level, severity_names);
  return described;
}

json sarif_result(const finding& one) {
  json location;
  auto& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = percent_encoded(one.at.file, is_plain_in_uri);
  physical["artifactLocation"]["uriBaseId"] = "%SRCROOT%";
  physical["region"]["startLine"] = one.at.line;
  json result{{"ruleId", one.check}, {"level", name_of(one.level, severity_names)}};
  result["message"]["text"] = sarif_text(message_of(one));
  result["locations"].push_back(location);
  return result;
}

/// What limits the review as a whole.
strings caveats_of(const report& made) {
  strings caveats;
  if (made.lacks_intent())
    caveats.push_back(std::string("Required context is missing: ") + missing_intent);
  if (!made.reviewer_failure.empty()) caveats.push_back(made.reviewer_failure);
  caveats.insert(caveats.end(), made.dropped.begin(), made.dropped.end());
  caveats.insert(caveats.end(), made.unread_code.begin(), made.unread_code.end());
  return caveats;
}
}  // namespace

std::string sarif_view(const report& made) {
  json run;
  auto& driver = run["tool"]["driver"];
  driver = {{"name", "photofinish"}, {"semanticVersion", version()}};
  for (const auto* rule : checks::all) driver["rules"].push_back(sarif_rule(*rule));
  driver["rules"].push_back(sarif_rule(open_question));
  json invocation{{"executionSuccessful", made.reviewer_failure.empty()}};
  invocation["toolExecutionNotifications"] = each_of(caveats_of(made), [](const std::string& text) {
    return json{{"level", "warning"}, {"message", {{"text", sarif_text(text)}}}};
  });
  run["invocations"].push_back(invocation);
  run["results"] = each_of(findings_and_questions(made), sarif_result);
  json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(run);
  return json_text(log, 2) + "\n";
}

std::string annotations_view(const report& made) {
  constexpr std::array commands{"error", "warning", "notice"};
  const auto message = [](const std::string& text) {
    return percent_encoded(printable(text), is_plain_in_message);
  };
  std::string lines;
  for (const auto& one : findings_and_questions(made)) {
    lines += formatted("::{} file={},line={},title={}::{}\n", name_of(one.level, commands),
                       percent_encoded(one.at.file, is_plain_in_property), one.at.line, one.check,
                       message(message_of(one)));
  }
  for (const auto& text : caveats_of(made)) {
    lines += formatted("::warning title=photofinish review::{}\n", message(text));
  }
  return lines;
}
}  // namespace photofinish::review
