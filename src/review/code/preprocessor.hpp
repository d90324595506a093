#pragma once

#include "review/code/lexer.hpp"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace photofinish::review {
/// The file's tokens without what `#if 0` turns off. Every other branch is kept, since some build
/// takes it, unless it opens or closes the same bracket as the branch before it.
lexed_file live_part_of(const lexed_file& file);

/// Expands the macros that the files themselves define. A token keeps the place where it was
/// written, and lasts as long as this object.
class preprocessor {
 public:
  /// Given the including file and the name, the file to read in its place, or null.
  using include_finder = std::function<const lexed_file*(const std::string&, const std::string&)>;

  explicit preprocessor(include_finder find) : m_find(std::move(find)) {}

  /// Each file is read once. Its dead branches must be gone.
  /// @throws bad_input if macros or includes nest too deeply, or expand to too much.
  void read(const lexed_file& file, int depth = 0);
  std::vector<token> take_tokens() { return std::move(m_tokens); }

 private:
  using tokens = std::vector<token>;
  struct macro {
    bool takes_arguments = false;
    std::vector<std::string_view> parameters;
    tokens body;
  };

  void define(const tokens& words);
  void expand(const tokens& input, tokens& output, int depth);
  tokens substituted(const macro& called, const std::vector<tokens>& arguments, int depth);
  std::string_view keep(std::string text) { return m_made.emplace_back(std::move(text)); }

  include_finder m_find;
  std::set<const lexed_file*> m_read;
  std::map<std::string_view, macro> m_macros;
  std::set<std::string_view> m_expanding;
  std::deque<std::string> m_made;
  std::size_t m_expanded = 0;
  tokens m_tokens;
};
}  // namespace photofinish::review
