#include "repo/checkout.hpp"

#include "support/text.hpp"

namespace photofinish::repo {
namespace {
// Present only while the files are exactly those of the index.
constexpr const char* intact_marker = "photofinish-intact";
}  // namespace

checkout::checkout(const repository& user, fs::path folder)
    : m_user(&user), m_folder(std::move(folder)) {
  if (!fs::exists(own(intact_marker))) create();
  copy_names_from_user();
}

void checkout::create() const {
  fs::remove_all(m_folder);
  fs::create_directories(m_folder);
  const auto format = m_user->commands().run({"rev-parse", "--show-object-format"});
  git{.directory = m_folder}.run({"init", "--quiet", "--template=", "--object-format=" + format});
  write_file(own(intact_marker), "");
}

void checkout::copy_names_from_user() const {
  auto lenders = m_user->git_path("objects").string() + "\n";
  if (fs::exists(fetched_folder() / "objects")) lenders += fetched_folder() / "objects\n";
  write_file(own("objects/info/alternates"), lenders);
  const auto tags =
      m_user->commands().run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  write_file(own("packed-refs"), tags.empty() ? "" : tags + "\n");
  fs::remove(own("shallow"));
  if (const auto shallow = m_user->git_path("shallow"); fs::exists(shallow)) {
    fs::copy_file(shallow, own("shallow"));
  }
}

git checkout::borrowed_git(const fs::path& index) const {
  git borrowed = m_user->commands();
  borrowed.environment["GIT_OBJECT_DIRECTORY"] = own("objects");
  borrowed.environment["GIT_INDEX_FILE"] = index;
  return borrowed;
}

std::string checkout::snapshot_working_tree(const std::string& head,
                                            const std::vector<std::string>& left_out) const {
  // A copy of the user's index spares hashing every file. Its time stamp tells git which entries
  // are too recent to trust, so the copy keeps it.
  const auto index = own("snapshot-index");
  fs::remove(index);
  fs::remove(own("snapshot-index.lock"));
  if (const auto original = m_user->git_path("index"); fs::exists(original)) {
    const auto written = fs::last_write_time(original);
    fs::copy_file(original, index);
    fs::last_write_time(index, written);
  }
  git snapshot = borrowed_git(index);
  // An edit counts even in a file that is marked assume-unchanged.
  snapshot.attempt({"update-index", "-q", "--unmerged", "--really-refresh"});
  std::vector<std::string> add{"add", "--all", "--", "."};
  for (const auto& folder : left_out) add.push_back(":(exclude,literal)" + folder);
  snapshot.run(add);
  const auto tree = snapshot.run({"write-tree"});
  if (tree == tree_of(head)) return head;

  // Fixed, so that the same edits always give the same commit.
  for (const std::string role : {"GIT_AUTHOR_", "GIT_COMMITTER_"}) {
    snapshot.environment[role + "NAME"] = "photofinish";
    snapshot.environment[role + "EMAIL"] = "";
    snapshot.environment[role + "DATE"] = "2000-01-01T00:00:00Z";
  }
  return snapshot.run({"commit-tree", "--no-gpg-sign", "-p", head, "-m", "Working tree", tree});
}

std::vector<std::string> checkout::submodules_of(const std::string& commit) const {
  std::vector<std::string> folders;
  const auto listing = borrowed_git(own("index")).run({"ls-tree", "-r", "-d", "-z", commit});
  for (const auto& entry : split(listing, '\0')) {
    if (entry.starts_with("160000 ")) folders.push_back(entry.substr(entry.find('\t') + 1));
  }
  return folders;
}

bool checkout::tracks(const fs::path& file) const {
  return git{.directory = m_folder}
      .attempt({"ls-files", "--error-unmatch", "--", ":(literal)" + file.string()})
      .has_value();
}

void checkout::clean() const { git{.directory = m_folder}.run({"clean", "-ffdxq"}); }

std::string checkout::tree_of(const std::string& commit) const {
  return borrowed_git(own("index")).run({"rev-parse", commit + "^{tree}"});
}

void checkout::write_files(const std::string& commit) const {
  git writer = borrowed_git(own("index"));
  writer.environment["GIT_DIR"] = m_user->commands().run({"rev-parse", "--absolute-git-dir"});
  writer.environment["GIT_WORK_TREE"] = m_folder;
  writer.directory = m_folder;
  // Without a refresh, a file that was only touched would be rewritten, and then rebuilt.
  writer.attempt({"update-index", "-q", "--refresh"});
  writer.run({"read-tree", "--reset", "-u", commit});
  write_file(own("HEAD"), commit + "\n");
}

file_changes checkout::move_to(const std::string& commit) const {
  file_changes changes{.started_afresh = !fs::exists(own("index"))};
  fs::remove(own(intact_marker));
  const auto listing =
      borrowed_git(own("index"))
          .run({"diff-index", "--cached", "-R", "--name-status", "-z", commit, "--"});
  const auto fields = split(listing, '\0');
  for (std::size_t status = 0; status + 1 < fields.size(); status += 2) {
    if (fields[status] == "D") changes.removed_any = true;
    changes.paths.push_back(fields[status + 1]);
  }
  write_files(commit);
  write_file(own(intact_marker), "");
  return changes;
}

std::optional<std::string> checkout::file_at(const std::string& commit,
                                             const std::string& path) const {
  return borrowed_git(own("index")).attempt({"cat-file", "blob", commit + ":" + path});
}

std::vector<std::string> checkout::paths_that_differ(const std::string& from,
                                                     const std::string& to) const {
  return split(borrowed_git(own("index")).run({"diff-tree", "-r", "--name-only", "-z", from, to}),
               '\0');
}

bool checkout::differs_under(const std::vector<std::string>& globs, const std::string& from,
                             const std::string& to) const {
  std::vector<std::string> arguments{"diff-tree", "-r", "--name-only", from, to, "--"};
  for (const auto& glob : globs) arguments.push_back(":(glob)" + glob);
  return !borrowed_git(own("index")).run(arguments).empty();
}
}  // namespace photofinish::repo
