#pragma once

#include "repo/git.hpp"
#include "review/code/declarations.hpp"

#include <map>
#include <memory>

namespace photofinish::review {
bool is_cpp(std::string_view path);
bool is_header(std::string_view path);
bool is_python(std::string_view path);

/// One file as code, with its macros unexpanded.
struct source {
  /// @throws bad_input if it is past a limit.
  source(const std::string& path, std::string_view text);

  lexed_file lexed;
  code tokens;
  std::vector<declaration> declarations;
};

/// The files of one commit, each read when it is first asked for. What it hands out lasts as long
/// as it does.
class tree {
 public:
  tree(repo::git reader, std::string commit);

  const std::string& commit() const { return m_commit; }
  const std::vector<std::string>& paths() const { return m_paths; }
  bool has(const std::string& path) const { return m_files.contains(path); }

  /// Reads many files with one call of git.
  void load(const std::vector<std::string>& paths);
  /// Null if there is no such file, or it is a link.
  const std::string* text_of(const std::string& path);
  /// Nothing if there is no such file. Links are followed within the commit.
  std::optional<std::string> linked_text_of(const std::string& path) const;
  /// Null unless it is C++, CUDA or Python, and within the limits.
  const source* source_of(const std::string& path);
  /// By path, why a file could not be read as code.
  std::map<std::string, std::string> refusals;

  std::set<std::string> matching(const std::vector<std::string>& globs) const;
  /// The C++, CUDA and Python files that hold one of the texts.
  std::vector<std::string> holding(const std::set<std::string>& texts) const;
  /// The file that an `#include` most likely means; empty if none here does.
  std::string included_by(const std::string& includer, const std::string& name) const;

 private:
  struct file {
    std::string blob;
    std::optional<std::string> text;
    std::unique_ptr<source> parsed;
  };

  std::string cat_files(const std::string& names, const std::vector<std::string>& flags) const;

  repo::git m_git;
  std::string m_commit;
  std::vector<std::string> m_paths;
  std::map<std::string, file> m_files;
  std::multimap<std::string, std::string> m_by_name;
};

std::string file_name_of(std::string_view path);
/// With its final slash; empty at the root.
std::string folder_of(std::string_view path);
}  // namespace photofinish::review
