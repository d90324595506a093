#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Everything that a review says. All of its text is plain, and much of it is other people's.
namespace photofinish::review {
using strings = std::vector<std::string>;

enum class mode : std::uint8_t { context, feedback, adversarial };
inline constexpr std::array mode_names{"context", "feedback", "adversarial"};

enum class severity : std::uint8_t { error, warning, note };
inline constexpr std::array severity_names{"error", "warning", "note"};

/// In reading order.
enum class role : std::uint8_t {
  public_header,
  core,
  tuning,
  bindings,
  tests,
  benchmarks,
  build,
  docs,
  generated
};
/// Whether users run what is in such a file.
inline bool is_product(role of) { return of <= role::bindings; }

template <typename Enum, std::size_t Size>
const char* name_of(Enum value, const std::array<const char*, Size>& names) {
  return names.at(static_cast<std::size_t>(value));
}

struct place {
  std::string file;
  int line = 1;
  bool is_in_base = false;  // the change deletes the file

  std::string text() const { return file + ":" + std::to_string(line); }
  bool operator==(const place&) const = default;
};

struct finding {
  std::string check;
  severity level = severity::warning;
  place at;
  std::string problem;
  std::string consequence;
  bool is_old = false;  // base has it too
  std::string silenced_because;
};

enum class theme : std::uint8_t { assumptions, simplicity, breakage, promises, reviewer };
inline constexpr std::array theme_names{"assumptions", "simplicity", "breakage", "promises",
                                        "reviewer"};

struct question {
  theme about = theme::assumptions;
  place at;
  std::string text;
};

struct commit {
  std::string sha;
  std::string author;
  std::string subject;
  std::string body;
};

/// Lines that were replaced. With a count of 0, `start` is the line before the gap.
struct hunk {
  int old_start = 0;
  int old_count = 0;
  int new_start = 0;
  int new_count = 0;
};

struct changed_file {
  std::string path;
  std::string old_path;  // the same, unless it was renamed
  std::string status;    // added, modified, deleted or renamed
  int added = 0;
  int removed = 0;
  bool is_binary = false;
  std::vector<hunk> hunks;
  review::role role = role::core;
  std::string reason;  // for its place in the reading order

  bool is_deleted() const { return status == "deleted"; }
  bool adds(int line) const;
  bool removes(int old_line) const;
  /// Whether lines were added to, or removed from between, the new lines `first` to `last`.
  bool touches(int first, int last) const;
  /// Where a line of base is now, or where it was taken out.
  place place_of_old(int old_line) const;
  place first_place() const;
};

struct uncommitted_file {
  std::string path;
  std::string state;  // staged, unstaged, both of them, untracked or in conflict
};

struct raised_contract {
  std::string name;
  std::string question;
  std::vector<place> places;  // one for each file
};

struct suite_to_race {
  std::string name;
  std::string reason;
  bool is_configured = false;  // `ab --suite` takes its name
  bool is_chosen_by_paths = false;
  bool is_glob = false;
};

struct guide {
  std::string path;
  std::string text;
};

struct remark {
  std::string author;
  std::string body;
  std::string verdict;  // of a review
};

struct issue {
  std::string reference;  // "#12", or "owner/name#12" in another repository
  strings named_by;
  std::string unread_because;
  std::string title;
  std::string url;
  std::string state;
  strings labels;
  remark opening;
  std::vector<remark> comments;
};

struct thread {
  std::string file;
  int line = 0;  // 0 if it is about the whole file
  bool is_resolved = false;
  bool is_outdated = false;
  std::vector<remark> comments;
};

struct ci_check {
  std::string name;
  std::string result;
  std::string url;
};

struct pull_request {
  std::uint64_t number = 0;
  std::string url;
  std::string title;
  std::string state;
  std::string base_branch;
  std::string branch;
  std::string head;
  std::string decision;
  remark opening;
  strings closes;
  std::vector<commit> commits;
  strings files;
  std::vector<remark> reviews;
  std::vector<remark> comments;
  std::vector<thread> threads;
  std::vector<ci_check> checks;
};

struct range {
  std::string root;
  std::string project;  // on GitHub; empty if that is unknown
  std::string base;
  std::string merge_base;
  std::string head;
  std::string branch;
  std::size_t commits_behind = 0;
  bool is_of_checkout = true;  // else it is a pull request's, without the uncommitted work
};

struct report {
  review::mode mode = mode::context;
  strings fetched;  // what each fetch did
  review::range range;
  std::vector<guide> guides;
  std::vector<commit> commits;
  std::vector<changed_file> committed;
  std::vector<uncommitted_file> uncommitted;
  std::optional<review::pull_request> pull_request;
  std::vector<issue> issues;

  std::vector<changed_file> files;  // committed or not, in reading order
  std::vector<raised_contract> contracts;
  std::vector<suite_to_race> suites;
  std::string race;  // what the attached one found
  std::optional<std::string> patch;

  std::vector<finding> findings;  // most severe first
  std::vector<finding> silenced;
  std::vector<question> questions;
  std::string reviewer_summary;
  strings dropped;  // what the reviewer returned, and why it was not used
  std::string reviewer_failure;
  strings unknown;      // what could not be found out
  strings unread_code;  // the files that no check could read, and why

  /// Nothing says what the change is for.
  bool lacks_intent() const;
};

inline constexpr const char* missing_intent =
    "no pull request or issue could be read, so nothing says what this change is for. Name them "
    "with --pr or --issue.";
}  // namespace photofinish::review
