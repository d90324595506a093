#include "ab/build_places.hpp"

#include "audit/folder_fit.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "workspace/build_files.hpp"
#include "workspace/cmake_cache.hpp"
#include "workspace/paths.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using kind = workspace::build_place::kind;
using workspace::cmake_cache;
using workspace::lies_within;

/// Empty unless the folder is strictly inside the working tree.
fs::path from_root(const fs::path& folder, const repo::repository& user) {
  auto route = workspace::normal_path(folder).lexically_relative(user.root());
  const bool is_inside =
      !route.empty() && route != "." && *route.begin() != ".." && *route.begin() != ".git";
  return is_inside ? route : fs::path{};
}

void check_usable(const fs::path& folder, const char* role, const repo::repository& user,
                  const workspace::cache& cache) {
  const auto refuse = [&](const char* cause) {
    throw bad_input(formatted("{}, {}, {}", role, folder.string(), cause));
  };
  if (fs::exists(folder) && !fs::is_directory(folder)) refuse("is not a folder");
  if (lies_within(folder, user.root())) refuse("holds the working tree. Name a build folder.");
  if (lies_within(cache.folder(), folder)) refuse("is in photofinish's cache. Name another.");
}

bool was_configured_from(const fs::path& folder, const repo::repository& user) {
  std::error_code gone;
  return fs::equivalent(tree_behind(folder), user.root(), gone);
}

void check_users(const fs::path& folder, const repo::repository& user) {
  const auto remembered = cmake_cache::of(folder);
  const auto home = remembered.value("CMAKE_HOME_DIRECTORY");
  if (home.empty() || was_configured_from(folder, user)) return;
  throw bad_input(
      formatted("CMake configured {} from {}, which is not this working tree. Name another folder "
                "with --target-build, or build in the cache with --no-target-build.",
                folder.string(), home));
}

/// Empty if it can serve.
std::string why_unfit(const fs::path& folder, const repo::checkout& store, const change& raced) {
  const auto remembered = cmake_cache::of(folder);
  const auto& configure = raced.config.build.configure;
  auto cause = audit::conflict_with_command(remembered, configure);
  for (const auto& path : raced.paths) {
    if (!cause.empty() || !workspace::is_cmake_script(path)) continue;
    cause = audit::outdated_default(remembered, configure,
                                    store.file_at(raced.commits.base, path).value_or(""),
                                    mapped_file(store.user().root() / path).bytes());
  }
  return cause;
}

void hint_at_unused_build(const repo::repository& user, const build_request& asked) {
  for (const char* name : {"build", "cpp/build", "build/release", "build/Release", "out/build",
                           "cpp/build/latest", "cmake-build-release"}) {
    const auto folder = user.root() / name;
    if (lies_within(folder, asked.base_folder) || !was_configured_from(folder, user)) continue;
    progress::say(
        formatted("To reuse your own build, add --target-build {}, or set build.directory in {}.",
                  shell_word(folder.lexically_proximate(fs::current_path()).string()),
                  workspace::config_name));
    return;
  }
}
}  // namespace

fs::path tree_behind(const fs::path& build_folder) {
  fs::path home = cmake_cache::of(build_folder).value("CMAKE_HOME_DIRECTORY");
  if (home.empty() || !fs::is_directory(home)) return home;
  return repo::git{.directory = home}.attempt({"rev-parse", "--show-toplevel"}).value_or(home);
}

build_places::build_places(const build_request& asked, const repo::repository& user,
                           const workspace::cache& cache, const change& raced) {
  const auto& steps = raced.config.build;
  if (!asked.target_folder.empty() && (asked.spares_users_folder || !raced.is_working_tree)) {
    throw bad_input(
        "--target-build builds the working tree, so it takes no TARGET, --pr or --no-target-build");
  }
  if (!steps.directory.empty()) users_folder = user.root() / steps.directory;
  if (!asked.target_folder.empty()) users_folder = asked.target_folder;
  // A compiler cache hits only where build and source lie alike. Keeping to the user's layout in
  // every race also spares base a move, and so a new build.
  if (!users_folder.empty())
    sides.base.folder = sides.target.folder = from_root(users_folder, user);

  if (raced.is_working_tree && !asked.spares_users_folder && !users_folder.empty()) {
    const auto folder = workspace::normal_path(users_folder);
    check_usable(folder, "the target's build folder", user, cache);
    check_users(folder, user);
    place_target(folder, !asked.target_folder.empty(),
                 repo::checkout(user, cache.target_folder() / "source"), raced);
  } else if (raced.is_working_tree && !asked.spares_users_folder && !steps.command.empty()) {
    hint_at_unused_build(user, asked);
  }
  if (asked.base_folder.empty()) return;
  check_usable(asked.base_folder, "base's build folder", user, cache);
  place_base(asked.base_folder, user, raced);
}

void build_places::place_target(const fs::path& folder, bool is_demanded,
                                const repo::checkout& store, const change& raced) {
  if (const auto cause = why_unfit(folder, store, raced); !cause.empty()) {
    if (is_demanded) {
      throw bad_input(
          formatted("{} cannot serve: {}. Make them agree, or leave out --target-build.",
                    folder.string(), cause));
    }
    notes.push_back(formatted("The target is built in the cache, not in {}: {}.",
                              raced.config.build.directory, cause));
    progress::say(printable(notes.back()));
    return;
  }
  sides.target = {.is = kind::users, .folder = folder};
  const auto rules = std::ranges::find_if(raced.paths, workspace::is_makefile);
  if (rules != raced.paths.end() && fs::exists(folder) && !fs::exists(folder / "CMakeCache.txt")) {
    warnings.push_back(formatted(
        "{} changed, and Make keeps objects that have the old flags. Unless you have cleaned your "
        "build folder since, race with --no-target-build.",
        *rules));
  }
}

void build_places::place_base(const fs::path& folder, const repo::repository& user,
                              const change& raced) {
  const auto& target = sides.target;
  if (target.is == kind::users &&
      (lies_within(target.folder, folder) || lies_within(folder, target.folder))) {
    throw bad_input(formatted("--base-build {} overlaps the target's own build folder, {}",
                              folder.string(), target.folder.string()));
  }
  sides.base = workspace::build_place::lent_or_prebuilt(folder);
  if (sides.base.is == kind::prebuilt) describe_prebuilt(folder, user, raced);
}

void build_places::describe_prebuilt(const fs::path& folder, const repo::repository& user,
                                     const change& raced) {
  const auto opening = formatted("Base is {} as it stands", folder.string());
  const auto wanted = abbreviated(raced.commits.base);
  const auto tree = tree_behind(folder);
  const repo::git there{.directory = tree};
  const auto head = fs::is_directory(tree) ? there.attempt({"rev-parse", "HEAD"}) : std::nullopt;
  if (!head) {
    notes.push_back(formatted("{}; nothing shows whether it was built from {}.", opening, wanted));
  } else if (was_configured_from(folder, user) && raced.is_working_tree) {
    warnings.push_back(
        formatted("{}. It was configured from this working tree, so it is base only if it was "
                  "last built at {}, with no edits.",
                  opening, wanted));
  } else if (*head != raced.commits.base) {
    warnings.push_back(formatted("{}. Its source, {}, is at {}, but base is {}.", opening,
                                 tree.string(), abbreviated(*head), wanted));
  } else if (there.attempt({"status", "--porcelain", "--untracked-files=no"}) != "") {
    warnings.push_back(formatted("{}. Its source, {}, is at {}, but has uncommitted edits.",
                                 opening, tree.string(), wanted));
  } else {
    notes.push_back(formatted("{}; its source, {}, is at {}.", opening, tree.string(), wanted));
  }
}

std::vector<std::string> build_places::within(const repo::repository& user) const {
  std::vector<std::string> routes;
  for (const auto& folder :
       {users_folder, sides.base.is == kind::cached ? fs::path{} : sides.base.folder}) {
    if (folder.empty()) continue;
    if (const auto route = from_root(folder, user); !route.empty()) routes.push_back(route);
  }
  return routes;
}
}  // namespace photofinish::ab
