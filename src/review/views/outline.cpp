#include "review/views/outline.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace photofinish::review {
namespace {
std::string where(const place& at) { return at.text() + (at.is_in_base ? " (in base)" : ""); }

class outline {
  using enum block::sort;

 public:
  explicit outline(const report& made) : m(made) {}
  std::vector<block> blocks;

  void add(block::sort is, std::string text) { blocks.push_back({is, std::move(text)}); }
  void add_item(std::string label, std::string subject, std::string text = "",
                std::string detail = "") {
    blocks.push_back(
        {item, std::move(text), std::move(label), std::move(subject), std::move(detail)});
  }
  void add_list(const char* title, const strings& lines) {
    if (!lines.empty()) add(heading, title);
    for (const auto& line : lines) add_item("", "", line);
  }

  void add_findings() {
    if (m.mode != mode::feedback && m.findings.empty()) return;
    add(heading, "Findings");
    if (m.findings.empty())
      add(sentence, "None. The built-in checks do not judge whether the code is right.");
    std::string last_consequence;
    for (const auto& one : m.findings) {
      const bool is_repeated = std::exchange(last_consequence, one.consequence) == one.consequence;
      add_item(name_of(one.level, severity_names), where(one.at),
               formatted("{} [{}{}]", one.problem, one.check, one.is_old ? ", also in base" : ""),
               is_repeated ? "" : one.consequence);
    }
    if (!m.silenced.empty()) add(heading, "Silenced");
    for (const auto& one : m.silenced) add_item(one.check, where(one.at), one.silenced_because);
  }

  void add_questions() {
    constexpr std::array titles{"What does it take for granted?", "Would less do?",
                                "Who breaks when it ships?", "Does it cost a wider promise?",
                                "The reviewer's questions"};
    if (m.mode == mode::adversarial && m.questions.empty()) {
      add(heading, "Questions");
      add(sentence, "The rules find nothing in this diff to question. A --reviewer may.");
    }
    for (std::size_t index = 0; index < titles.size(); ++index) {
      const auto about = static_cast<theme>(index);
      if (std::ranges::count(m.questions, about, &question::about) > 0)
        add(heading, titles.at(index));
      for (const auto& one : m.questions) {
        if (one.about == about) add_item("", where(one.at), "", one.text);
      }
    }
  }

  void add_reviewer() {
    if (m.reviewer_summary.empty() && m.dropped.empty()) return;
    add(heading, "The reviewer");
    add(quotation, m.reviewer_summary);
    for (const auto& line : m.dropped) add_item("", "", line);
  }

  void add_orientation() {
    add(heading, "In short");
    for (const auto& one : m.issues) {
      if (one.unread_because.empty()) add_item("Problem", one.reference, one.title);
    }
    strings subjects;
    for (const auto& one : m.commits) subjects.push_back(one.subject);
    if (m.pull_request) {
      add_item("Change", formatted("#{}", m.pull_request->number), m.pull_request->title);
    } else if (!subjects.empty()) {
      add_item("Change", "", first_few(subjects, 3, "; "));
    }
    add_item(
        "Size", "",
        formatted("{} since {} ({}){}", statistics_of(m.files), m.range.base,
                  abbreviated(m.range.merge_base), m.uncommitted.empty() ? "" : ", with edits"));
    if (!m.files.empty()) add_item("Start at", m.files[0].path);
    if (!m.race.empty()) add_item("Race", "", m.race);
  }

  void add_range() {
    add_list("Fetch", m.fetched);
    add(heading, "Review range");
    const auto& range = m.range;
    add_item("Repository", range.project.empty() ? range.root : range.project);
    add_item("Base", range.base,
             range.commits_behind == 0
                 ? ""
                 : counted(range.commits_behind, "commit") + " ahead of the merge base");
    add_item("Merge base", range.merge_base);
    add_item("Head", range.head);
    add_item("Branch", range.branch, range.branch.empty() ? "none" : "");
    add(heading, "Commits");
    if (m.commits.empty()) add(sentence, "None.");
    for (const auto& one : m.commits) add_item("", abbreviated(one.sha), one.subject);
    add(heading, "Diff statistics");
    add(sentence, statistics_of(m.committed));
    if (!m.committed.empty()) add(heading, "Changed files");
    for (const auto& file : m.committed) {
      add_item(file.status, file.path,
               (file.is_binary ? "binary" : formatted("+{} -{}", file.added, file.removed)) +
                   (file.old_path == file.path ? "" : ", was " + file.old_path));
    }
    if (!m.uncommitted.empty()) add(heading, "Uncommitted work");
    for (const auto& file : m.uncommitted) add_item(file.state, file.path);
  }

  void add_guides(bool is_brief) {
    constexpr std::size_t most_lines = 30;
    for (const auto& one : m.guides) {
      add(heading, "Contributor guide: " + one.path);
      auto lines = split(one.text, '\n');
      const auto count = lines.size();
      if (is_brief && count > most_lines) lines.resize(most_lines);
      add(quotation, join(lines, "\n"));
      if (lines.size() < count)
        add(sentence, formatted("It has {}.", counted(count - most_lines, "more line")));
    }
  }

  void add_pull_request(const pull_request& pull) {
    add(heading, formatted("Pull request #{}: {}", pull.number, pull.title));
    add_item("URL", pull.url);
    add_item("State", "",
             formatted("{}, by {}, from {} into {}", pull.state, pull.opening.author, pull.branch,
                       pull.base_branch));
    add_item("Decision", "", pull.decision.empty() ? "none yet" : pull.decision);
    for (const auto& url : pull.closes) add_item("Closes", url);
    for (const auto& one : pull.commits) add_item("Commit", abbreviated(one.sha), one.subject);
    add_item("Files", "", first_few(pull.files, 20, ", "));
    add_body(pull.opening.body);
    if (!pull.reviews.empty() || !pull.comments.empty()) add(heading, "Reviews and comments");
    add_remarks(pull.reviews);
    add_remarks(pull.comments);

    if (!pull.threads.empty()) add(heading, "Review threads");
    for (const bool is_resolved : {false, true}) {
      for (const auto& one : pull.threads) {
        if (one.is_resolved != is_resolved) continue;
        add_item(is_resolved ? "resolved" : "unresolved",
                 one.line == 0 ? one.file : place{one.file, one.line}.text(),
                 one.is_outdated ? "outdated" : "");
        for (const auto& said : one.comments) add(quotation, said.author + ": " + said.body);
      }
    }
    add_checks(pull.checks);
  }

  void add_issues() {
    for (const auto& one : m.issues) {
      const bool is_read = one.unread_because.empty();
      add(heading, "Issue " + one.reference + (is_read ? ": " + one.title : ""));
      add_item("Named by", "", first_few(one.named_by, 5, ", "));
      if (!is_read) {
        add_item("Not read", "", one.unread_because);
        continue;
      }
      add_item("URL", one.url);
      add_item("State", "", formatted("{}, by {}", one.state, one.opening.author));
      if (!one.labels.empty()) add_item("Labels", "", join(one.labels, ", "));
      add_body(one.opening.body);
      add_remarks(one.comments);
    }
  }

  void add_reading_order() {
    if (!m.files.empty()) add(heading, "Reading order");
    std::map<std::string, strings> touched;
    for (const auto& contract : m.contracts) {
      for (const auto& at : contract.places) touched[at.file].push_back(contract.name);
    }
    for (std::size_t index = 0; index < m.files.size(); ++index) {
      const auto& file = m.files[index];
      const auto& names = touched[file.path];
      add_item(std::to_string(index + 1), file.path, "",
               file.reason + (names.empty() ? "." : ". Contracts: " + join(names, ", ") + "."));
    }
  }

  void add_duties() {
    if (!m.contracts.empty()) add(heading, "Contracts touched");
    for (const auto& contract : m.contracts) {
      strings places;
      for (const auto& at : contract.places) places.push_back(where(at));
      add_item(contract.name, "", contract.question, first_few(places, 3, ", "));
    }
    add(heading, "Suites to race");
    if (m.suites.empty()) add(sentence, "The change points to none.");
    const suite_to_race* last = nullptr;
    for (const auto& one : m.suites) {
      if (last != nullptr && one.is_configured && last->is_configured &&
          last->reason == one.reason) {
        blocks.back().subject += ", " + one.name;
      } else {
        add_item(one.is_configured ? "suite" : "source", one.name, one.reason);
      }
      last = &one;
    }
    add_list("Not found out", m.unknown);
    add_list("Not checked", m.unread_code);
  }

 private:
  static std::string statistics_of(const std::vector<changed_file>& files) {
    long added = 0;
    long removed = 0;
    for (const auto& file : files) {
      added += file.added;
      removed += file.removed;
    }
    return formatted("{}, +{} -{}", counted(files.size(), "file"), added, removed);
  }

  void add_body(const std::string& body) {
    trimmed(body).empty() ? add(sentence, "It has no description.") : add(quotation, body);
  }

  void add_remarks(const std::vector<remark>& remarks) {
    for (const auto& one : remarks) {
      add_item(one.verdict.empty() ? "comment" : one.verdict, one.author);
      add(quotation, one.body);
    }
  }

  void add_checks(const std::vector<ci_check>& checks) {
    if (checks.empty()) return;
    add(heading, "Checks");
    strings passed;
    for (const auto& one : checks) {
      if (one.result == "success") {
        passed.push_back(one.name);
      } else {
        add_item(one.result, one.name, one.url);
      }
    }
    if (!passed.empty()) add_item("success", "", first_few(passed, 10, ", "));
  }

  const report& m;
};
}  // namespace

std::vector<block> outline_of(const report& made, bool is_brief) {
  outline parts(made);
  if (made.lacks_intent()) {
    parts.add(block::sort::alert, std::string("REQUIRED CONTEXT IS MISSING: ") + missing_intent);
  }
  if (!made.reviewer_failure.empty()) parts.add(block::sort::alert, made.reviewer_failure);
  parts.add_findings();
  parts.add_questions();
  parts.add_reviewer();
  parts.add_orientation();
  if (made.mode == mode::context) {
    parts.add_range();
    parts.add_guides(is_brief);
    if (made.pull_request) parts.add_pull_request(*made.pull_request);
    parts.add_issues();
    parts.add_reading_order();
  }
  parts.add_duties();
  if (made.patch) {
    parts.add(block::sort::heading, "Patch");
    parts.add(block::sort::patch, *made.patch);
  }
  return std::move(parts.blocks);
}
}  // namespace photofinish::review
