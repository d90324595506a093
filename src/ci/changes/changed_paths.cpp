#include "ci/changes/changed_paths.hpp"

#include "ci/limits.hpp"
#include "repo/repository.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace photofinish::ci {
namespace {
/// A repository that may lack the history that we need.
class history {
 public:
  explicit history(const std::string& base) : m_remotes(m_repository.remotes_at("")) {
    const auto is_of_base = [&](const std::string& remote) {
      return base.starts_with(remote + "/");
    };
    std::ranges::stable_partition(m_remotes, is_of_base);
  }

  const repo::git& git() const { return m_repository.commands(); }

  /// A checkout in CI has one commit, and neither the base's branch nor its commit.
  std::string commit_of(const std::string& ref) const {
    const auto is_here = [&] { return git().find_commit(ref).has_value(); };
    if (boundary().empty() || is_here()) return m_repository.commit_of(ref);
    const bool is_hash = repo::is_whole_hash(ref);
    const auto name = ref.substr(0, ref.find_first_of("~^"));
    for (const auto& remote : m_remotes) {
      if (is_hash && fetch("--depth=1", remote, {ref})) break;
      if (!name.starts_with(remote + "/") || name.find('*') != std::string::npos) continue;
      const auto branch = name.substr(remote.size() + 1);
      fetch("--depth=1", remote, {"refs/heads/" + branch + ":refs/remotes/" + name});
    }
    // As in HEAD~3.
    for (int depth = first_depth; name != ref && !is_here() && deepen(depth);) depth *= 4;
    return m_repository.commit_of(ref);
  }

  std::optional<std::string> merge_base(const std::string& base, const std::string& head) const {
    for (int depth = first_depth;; depth *= 4) {
      auto found = git().attempt({"merge-base", base, head});
      if (found == base || found == head || boundary().empty()) return found;
      if (found && !is_cut_above(*found, base, head)) return found;
      if (deepen(depth)) continue;
      if (found) return found;
      throw cannot_finish(
          "this clone is too shallow to hold the merge base, and no remote could "
          "deepen it" +
          (m_complaint.empty() ? "" : ": " + m_complaint));
    }
  }

 private:
  static constexpr int first_depth = 64;

  /// The commits whose parents are missing.
  strings boundary() const {
    const auto file = m_repository.git_path("shallow");
    return fs::exists(file) ? split(read_file(file, limits::path_list_bytes), '\n') : strings();
  }

  /// If so, the missing commits may hold a later merge base.
  bool is_cut_above(const std::string& commit, const std::string& base,
                    const std::string& head) const {
    const auto above = git().run({"rev-list", base, head, "--not", commit});
    return std::ranges::any_of(
        boundary(), [&](const std::string& cut) { return above.find(cut) != std::string::npos; });
  }

  bool fetch(const std::string& depth, const std::string& remote, const strings& wanted) const {
    strings arguments{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
                      depth,   "--",      remote};
    arguments.insert(arguments.end(), wanted.begin(), wanted.end());
    const auto reply = git().capture(arguments);
    m_complaint = printable(trimmed(reply.errors));
    return reply.status.succeeded();
  }

  /// From the boundary, since the tips may be commits that no remote has.
  bool deepen(int depth) const {
    constexpr int deepest = 1 << 26;
    const auto before = boundary();
    if (before.empty() || depth > deepest) return false;
    progress::say(formatted("Deepening the shallow clone by {} commits", depth));
    return std::ranges::any_of(m_remotes, [&](const std::string& remote) {
      return fetch(formatted("--deepen={}", depth), remote, before) && boundary() != before;
    });
  }

  repo::repository m_repository{fs::current_path()};
  strings m_remotes;
  mutable std::string m_complaint;
};

/// Undoes git's "caf\303\251.cu".
std::string unquoted(std::string_view line) {
  if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) return std::string(line);
  constexpr std::string_view letters = "abtnvfr";  // for the bytes 7 to 13
  std::string path;
  for (auto rest = line.substr(1, line.size() - 2); !rest.empty(); rest.remove_prefix(1)) {
    if (rest[0] != '\\' || rest.size() == 1) {
      path += rest[0];
      continue;
    }
    rest.remove_prefix(1);
    unsigned char byte = rest[0];
    const auto digits = rest.substr(0, 3);
    if (std::from_chars(digits.begin(), digits.end(), byte, 8).ptr == digits.end()) {
      rest.remove_prefix(digits.size() - 1);
    } else if (const auto letter = letters.find(rest[0]); letter != std::string_view::npos) {
      byte = '\a' + letter;
    }
    path += static_cast<char>(byte);
  }
  return path;
}
}  // namespace

strings paths_between(const std::string& base, const std::string& head) {
  if (!repo::git{fs::current_path()}.attempt({"rev-parse", "--show-toplevel"})) {
    throw bad_input("this is not a git working tree. List the paths with --paths or --stdin.");
  }
  const history commits(base);
  const auto last = commits.commit_of(head);
  const auto fork = commits.merge_base(commits.commit_of(base), last);
  if (!fork) throw bad_input(printable(formatted("{} and {} share no history", base, head)));
  return split(commits.git().run({"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                                  "--ignore-submodules=none", *fork, last}),
               '\0');
}

strings paths_listed_in(const std::string& file) {
  const auto content = read_file(file, limits::path_list_bytes);
  std::string_view text = content;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() > 4 && text[1] == 0 && text[3] == 0 && text.find("\n\0", 0, 2) < text.size())) {
    throw bad_input(file + " is UTF-16; save it as UTF-8");
  }
  text = without_byte_order_mark(text);
  const bool has_nuls = text.find('\0') != std::string_view::npos;
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  strings paths;
  for (auto& part : split(text, has_nuls ? '\0' : line_end)) {
    if (!has_nuls) part = unquoted(trimmed(part));
    if (part.starts_with("./")) part.erase(0, 2);
    if (!part.empty()) paths.push_back(std::move(part));
  }
  // As from a pipe whose first command failed.
  if (paths.empty()) progress::warn(file + " lists no path, so nothing needs building");
  return paths;
}
}  // namespace photofinish::ci
