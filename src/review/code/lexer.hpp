#pragma once

#include "support/text.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::review {
enum class token_kind : std::uint8_t { none, name, number, string, sign };

/// It points into its source, which must outlive it.
struct token {
  token_kind kind = token_kind::none;
  std::string_view text;  // of a string, without its quotes
  const std::string* path = nullptr;
  int line = 0;

  bool is_name() const { return kind == token_kind::name; }
  bool is_string() const { return kind == token_kind::string; }
  /// A string is never a word, whatever it holds.
  bool operator==(std::string_view word) const { return text == word && !is_string(); }
  bool is_any(word_list words) const;
  std::string str() const { return std::string(text); }
};

struct directive {
  std::size_t tokens_before = 0;
  std::vector<token> words;  // after the #; never empty
};

struct comment {
  std::string_view text;
  int line = 0;
  int last_line = 0;
  bool follows_code = false;
};

struct lexed_file {
  std::vector<token> tokens;
  std::vector<directive> directives;
  std::vector<comment> comments;

  /// What its `#include`s name, without quotes or brackets.
  std::vector<std::string> includes() const;
};

enum class language : std::uint8_t { cpp, python };

/// Takes any bytes. `>` is always a token of its own, since two of them may close templates.
lexed_file lex(std::string_view text, const std::string& path, language written_in);
}  // namespace photofinish::review
