#include "repo/checkout.hpp"

#include "repo/submodule.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::repo {
namespace {
// Present only while the files are exactly those of the index.
constexpr const char* intact_marker = "photofinish-intact";
constexpr std::string_view submodule_mode = "160000 ";

/// From `ls-files --stage` or `ls-tree`, whose `nth` word on each line is the commit.
std::vector<pin> pins_in(const std::string& listing, std::size_t nth) {
  std::vector<pin> pins;
  for (const auto& entry : split(listing, '\0')) {
    if (!entry.starts_with(submodule_mode)) continue;
    const auto tab = entry.find('\t');
    pins.push_back(
        {.path = entry.substr(tab + 1), .commit = split(entry.substr(0, tab), ' ').at(nth)});
  }
  return pins;
}

std::vector<pin> pins_in_index(const git& owner) {
  return pins_in(owner.run({"ls-files", "--stage", "-z"}), 1);
}

/// Those of `left_out` that hold untracked files, since git refuses to exclude what it ignores;
/// and CMake's build folders.
std::vector<std::string> to_exclude(const repository& user,
                                    const std::vector<std::string>& left_out) {
  const auto untracked =
      split(user.commands().run({"ls-files", "--others", "--exclude-standard", "-z"}), '\0');
  std::vector<std::string> folders;
  for (const fs::path folder : left_out) {
    const std::string prefix = folder / "";
    const auto is_inside = [&](const std::string& file) { return file.starts_with(prefix); };
    if (std::ranges::any_of(untracked, is_inside)) folders.push_back(folder);
  }
  for (const auto& file : untracked) {
    if (!file.ends_with("/CMakeCache.txt")) continue;
    const auto folder = fs::path(file).parent_path();
    if (!fs::exists(user.root() / folder / "CMakeLists.txt")) folders.push_back(folder);
  }
  return folders;
}

bool may_reach_into(const std::string& glob, const std::string& folder) {
  const auto fixed = glob.substr(0, glob.find_first_of("*?["));
  return fixed.starts_with(folder + "/") || (fixed != glob && folder.starts_with(fixed));
}
}  // namespace

checkout::checkout(const repository& user, fs::path folder, fs::path store)
    : m_user(&user), m_folder(std::move(folder)), m_store(std::move(store)) {
  if (!fs::exists(own(intact_marker))) create();
  copy_names_from_user();
}

fs::path checkout::submodule_stores() const {
  return (m_store.empty() ? m_folder.parent_path().parent_path() : m_store) / "submodules";
}

void checkout::create() const {
  fs::remove_all(m_folder);
  git{.directory = m_folder}.init_like(m_user->commands());
  write_file(own(intact_marker), "");
}

void checkout::copy_names_from_user() const {
  auto lenders = m_user->git_path("objects").string() + "\n";
  if (fs::exists(fetched_folder() / "objects")) lenders += fetched_folder() / "objects\n";
  if (!m_store.empty()) lenders += m_store / ".git/objects\n";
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
  borrowed.environment["GIT_OBJECT_DIRECTORY"] =
      m_store.empty() ? own("objects") : m_store / ".git/objects";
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
  const auto excluded = to_exclude(*m_user, left_out);
  for (const auto& folder : excluded) add.push_back(":(exclude,literal)" + folder);
  if (!excluded.empty()) snapshot.run({"add", "--update"});
  snapshot.run(add);
  snapshot_submodules(snapshot, head);
  const auto tree = snapshot.run({"write-tree"});
  if (tree == tree_of(head)) return head;
  return snapshot.commit_tree(tree, {head}, "Working tree");
}

void checkout::snapshot_submodules(const git& snapshot, const std::string& head) const {
  for (const auto& pinned : pins_in_index(snapshot)) {
    const submodule module(*this, head, pinned.path);
    const auto& users = module.in_working_tree();
    const auto tip = users ? users->commands().attempt({"rev-parse", "HEAD"}) : std::nullopt;
    if (!users || !tip) continue;
    const auto commit =
        module.history().snapshot_working_tree(*tip, users->untracked_repositories());
    snapshot.run({"update-index", "--cacheinfo", "160000", commit, pinned.path});
  }
}

std::vector<pin> checkout::submodules_of(const std::string& commit) const {
  return pins_in(reader().run({"ls-tree", "-r", "-d", "-z", commit}), 2);
}

std::map<std::string, std::vector<std::string>> checkout::moved_pins(const std::string& from,
                                                                     const std::string& to) const {
  std::map<std::string, std::vector<std::string>> pins;
  for (const auto& commit : {from, to}) {
    for (const auto& pinned : submodules_of(commit)) pins[pinned.path].push_back(pinned.commit);
  }
  std::erase_if(pins, [](const auto& entry) {
    return entry.second.size() == 2 && entry.second[0] == entry.second[1];
  });
  return pins;
}

bool checkout::tracks(const fs::path& file) const {
  return git{.directory = m_folder}
      .attempt({"ls-files", "--error-unmatch", "--", ":(literal)" + file.string()})
      .has_value();
}

void checkout::clean() const {
  for (std::vector folders{m_folder}; !folders.empty();) {
    const git owner{.directory = folders.back()};
    folders.pop_back();
    owner.run({"clean", "-ffdxq"});
    for (const auto& pinned : pins_in_index(owner)) {
      const auto inner = owner.directory / pinned.path;
      if (fs::exists(inner / ".git" / intact_marker)) folders.push_back(inner);
    }
  }
}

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
  // Git would leave a dropped submodule's files.
  const auto kept = submodules_of(commit);
  for (const auto& old : pins_in_index(reader())) {
    if (std::ranges::count(kept, old.path, &pin::path) > 0) continue;
    fs::remove_all(m_folder / old.path);
  }
  write_files(commit);
  write_file(own(intact_marker), "");
  return changes;
}

std::optional<std::string> checkout::file_at(const std::string& commit,
                                             const std::string& path) const {
  git exact = borrowed_git(own("index"));
  exact.keeps_final_newline = true;
  return exact.attempt({"cat-file", "blob", commit + ":" + path});
}

std::vector<std::string> checkout::paths_that_differ(const std::string& from,
                                                     const std::string& to) const {
  auto paths = split(
      reader().run({"diff-tree", "-r", "--name-only", "--ignore-submodules=none", "-z", from, to}),
      '\0');
  for (const auto& [path, pins] : moved_pins(from, to)) {
    const submodule module(*this, to, path);
    if (pins.size() != 2 || !module.has(pins[0]) || !module.has(pins[1])) continue;
    for (const auto& inner : module.history().paths_that_differ(pins[0], pins[1])) {
      paths.push_back(path + "/" + inner);
    }
  }
  return paths;
}

bool checkout::differs_under(const std::vector<std::string>& globs, const std::string& from,
                             const std::string& to) const {
  std::vector<std::string> arguments{"diff-tree", "-r", "--name-only", from, to, "--"};
  for (const auto& glob : globs) arguments.push_back(":(glob)" + glob);
  if (!reader().run(arguments).empty()) return true;
  return std::ranges::any_of(moved_pins(from, to), [&](const auto& moved) {
    return std::ranges::any_of(globs,
                               [&](const auto& glob) { return may_reach_into(glob, moved.first); });
  });
}
}  // namespace photofinish::repo
