#include "review/gather/diff.hpp"

#include "support/text.hpp"

#include <map>

namespace photofinish::review {
namespace {
std::string diff(repo::git in, strings flags, const std::string& from, const std::string& to) {
  in.keeps_final_newline = true;
  in.environment["GIT_DIFF_OPTS"] = std::nullopt;
  flags.insert(flags.begin(), {"-c", "core.quotePath=false", "diff-tree", "-r", "-M"});
  flags.insert(flags.end(), {"--ignore-submodules=none", from, to});
  return in.run(flags);
}

/// From "-12,3" or "+12".
void read_span(const std::string& span, int& start, int& count) {
  const auto numbers = split(span.substr(1), ',');
  start = std::stoi(numbers.at(0));
  count = numbers.size() > 1 ? std::stoi(numbers[1]) : 1;
}

/// By "OLD..NEW", the hashes of the two blobs, which unlike paths are never quoted.
std::map<std::string, std::vector<hunk>> hunks_in(const std::string& patch) {
  std::map<std::string, std::vector<hunk>> found;
  std::string blobs;
  for (const auto& line : split(patch, '\n')) {
    if (line.starts_with("index ")) {
      blobs = split(line, ' ').at(1);
      found[blobs].clear();
    } else if (line.starts_with("@@ ")) {
      const auto words = split(line, ' ');
      auto& added = found[blobs].emplace_back();
      read_span(words.at(1), added.old_start, added.old_count);
      read_span(words.at(2), added.new_start, added.new_count);
    }
  }
  return found;
}

const char* status_for(char letter) {
  if (letter == 'A') return "added";
  if (letter == 'D') return "deleted";
  return letter == 'R' ? "renamed" : "modified";
}

const char* state_for(const std::string& letters) {
  if (letters == "??") return "untracked";
  if (letters.find('U') != std::string::npos || letters == "AA" || letters == "DD") {
    return "in conflict";
  }
  if (letters[0] == ' ') return "unstaged";
  return letters[1] == ' ' ? "staged" : "staged and unstaged";
}
}  // namespace

std::vector<commit> commits_between(const repo::git& in, const std::string& from,
                                    const std::string& to) {
  const auto fields =
      split(in.run({"log", "--reverse", "--no-show-signature", "--encoding=UTF-8", "-z",
                    "--format=%H%x00%an%x00%s%x00%b", from + ".." + to, "--"}),
            '\0');
  std::vector<commit> commits;
  for (std::size_t at = 0; at + 3 < fields.size(); at += 4) {
    commits.push_back(
        {fields[at], fields[at + 1], fields[at + 2], std::string(trimmed(fields[at + 3]))});
  }
  return commits;
}

std::vector<changed_file> files_changed(const repo::git& in, const std::string& from,
                                        const std::string& to) {
  auto hunks = hunks_in(diff(in, {"--unified=0", "--full-index"}, from, to));
  // For each file ":MODE MODE BLOB BLOB STATUS" and its paths; then for each, its two counts.
  const auto fields = split(diff(in, {"--raw", "--numstat", "-z"}, from, to), '\0');
  std::vector<changed_file> files;
  std::size_t at = 0;
  while (at < fields.size() && fields[at].starts_with(':')) {
    const auto words = split(fields[at++], ' ');
    auto& file = files.emplace_back();
    file.status = status_for(words.at(4)[0]);
    file.old_path = fields.at(at++);
    file.path = file.status == "renamed" ? fields.at(at++) : file.old_path;
    file.hunks = hunks[words[2] + ".." + words[3]];
  }
  for (auto& file : files) {
    const auto counts = split(fields.at(at), '\t');
    at += file.status == "renamed" ? 3 : 1;
    file.is_binary = counts.at(0) == "-";
    file.added = file.is_binary ? 0 : std::stoi(counts[0]);
    file.removed = file.is_binary ? 0 : std::stoi(counts.at(1));
  }
  return files;
}

std::string patch_between(const repo::git& in, const std::string& from, const std::string& to) {
  return diff(in, {"--patch"}, from, to);
}

std::vector<uncommitted_file> uncommitted_files(const repo::git& in) {
  std::vector<uncommitted_file> files;
  for (const auto& entry :
       split(in.run({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"}),
             '\0')) {
    files.push_back({entry.substr(3), state_for(entry.substr(0, 2))});
  }
  return files;
}
}  // namespace photofinish::review
