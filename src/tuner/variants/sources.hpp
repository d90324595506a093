#pragma once

#include "tuner/variants/recipe.hpp"

#include <set>

namespace photofinish::tuner {
/// The files of a project that may bear on its benchmark.
class sources {
 public:
  /// `how` outlives it.
  /// @throws bad_input if git ignores the benchmark or the header, or an input names no file.
  explicit sources(const recipe& how);

  /// Of the inputs' names and contents, the header's entries aside. It holds no absolute path.
  const std::string& digest() const { return m_digest; }

  /// Makes `folder` stand for the project: its sources are copied from `original`, which is the
  /// root or an earlier mirror, and all else is linked. What is there already stays.
  void mirror(const fs::path& original, const fs::path& folder) const;

 private:
  const recipe* m_recipe;
  std::set<fs::path> m_inputs;
  std::set<fs::path> m_copied;
  std::string m_digest;
};

/// The words of the recipe's commands, taken apart at the shell's operators too.
std::vector<std::string> command_words(const recipe& how);
}  // namespace photofinish::tuner
