#include "repo/git.hpp"

#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace photofinish::repo {
environment_changes without_git_variables() {
  environment_changes changes;
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}) {
    changes[name] = std::nullopt;
  }
  return changes;
}

bool is_whole_hash(const std::string& text) {
  return whole_name_matcher("[0-9a-f]{40}|[0-9a-f]{64}")(text);
}

captured git::capture(const std::vector<std::string>& arguments) const {
  command program{.arguments = {"git", "--no-optional-locks"},
                  .directory = directory,
                  .environment = environment};
  // Each of these would write into the user's repository, or leave files out of our checkout.
  for (const char* setting : {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                              "core.splitIndex=false", "core.sparseCheckout=false",
                              "core.safecrlf=false", "submodule.recurse=false", "gc.auto=0"}) {
    program.arguments.insert(program.arguments.end(), {"-c", setting});
  }
  program.arguments.insert(program.arguments.end(), arguments.begin(), arguments.end());

  auto result = run_and_capture(program);
  if (result.status.start_error != 0) throw cannot_finish("git " + result.status.describe());
  if (!keeps_final_newline && result.output.ends_with('\n')) result.output.pop_back();
  return result;
}

std::string git::run(const std::vector<std::string>& arguments) const {
  auto result = capture(arguments);
  if (result.status.succeeded()) return std::move(result.output);
  throw cannot_finish(formatted("git {} {}: {}", arguments.front(), result.status.describe(),
                                trimmed(result.errors)));
}

std::optional<std::string> git::attempt(const std::vector<std::string>& arguments) const {
  auto result = capture(arguments);
  if (!result.status.succeeded()) return std::nullopt;
  return std::move(result.output);
}

std::optional<std::string> git::find_commit(const std::string& ref) const {
  return attempt({"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
}

std::size_t git::commits_behind(const std::string& commit, const std::string& ahead) const {
  return std::stoul(run({"rev-list", "--count", commit + ".." + ahead}));
}

void git::init_like(const git& lender) const {
  const auto format = lender.run({"rev-parse", "--show-object-format"});
  fs::create_directories(directory);
  run({"init", "--quiet", "--template=", "--object-format=" + format});
}

std::string git::commit_tree(const std::string& tree, const std::vector<std::string>& parents,
                             const std::string& message) const {
  git author = *this;
  for (const std::string role : {"GIT_AUTHOR_", "GIT_COMMITTER_"}) {
    author.environment[role + "NAME"] = "photofinish";
    author.environment[role + "EMAIL"] = "";
    author.environment[role + "DATE"] = "2000-01-01T00:00:00Z";
  }
  std::vector<std::string> arguments{"commit-tree", "--no-gpg-sign", "-m", message, tree};
  for (const auto& parent : parents) arguments.insert(arguments.end(), {"-p", parent});
  return author.run(arguments);
}
}  // namespace photofinish::repo
