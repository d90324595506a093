#include "workspace/placeholders.hpp"

#include "support/text.hpp"

namespace photofinish::workspace {
namespace {
/// If a placeholder starts at `at`, returns its words and moves `at` to its closing brace.
const std::vector<std::string>* take_placeholder(std::string_view text, std::size_t& at,
                                                 const placeholders& values) {
  if (text[at] != '{' || (at > 0 && text[at - 1] == '$')) return nullptr;
  for (const auto& [name, words] : values) {
    if (!text.substr(at + 1).starts_with(name + "}")) continue;
    at += name.size() + 1;
    return &words;
  }
  return nullptr;
}

/// `quotes` holds the open quote at each level of $( ), or a space for none. Updates it for the
/// character at `at`, and returns how many characters that accounts for.
std::size_t follow_shell_syntax(std::string_view script, std::size_t at, std::string& quotes) {
  const char c = script[at];
  const char before = at == 0 ? ' ' : script[at - 1];
  const char quote = quotes.back();
  if (quote != ' ' && c == quote) {
    quotes.back() = ' ';
    return 1;
  }
  if (quote == '\'') return 1;
  if (c == '\\') return 2;
  if (c == '(' && (quote == ' ' || before == '$')) quotes += ' ';
  if (quote != ' ') return 1;
  if (c == ')' && quotes.size() > 1) quotes.pop_back();
  if (c == '\'' || c == '"') quotes.back() = c;
  const bool starts_comment = c == '#' && (before == ' ' || before == '\n' || before == '\t');
  return starts_comment ? script.substr(at, script.find('\n', at) - at).size() : 1;
}
}  // namespace

std::string expand(std::string_view text, const placeholders& values) {
  std::string expanded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto* words = take_placeholder(text, at, values);
    expanded += words != nullptr ? join(*words, " ") : std::string(1, text[at]);
  }
  return expanded;
}

std::string expand_for_shell(std::string_view script, const placeholders& values) {
  std::string expanded;
  std::string quotes = " ";
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char quote = quotes.back();
    if (const auto* words = take_placeholder(script, at, values)) {
      // Inside quotes, step out of them and back in.
      expanded += quote == ' ' ? shell_line(*words) : quote + shell_word(join(*words, " ")) + quote;
    } else {
      const auto length = follow_shell_syntax(script, at, quotes);
      expanded += script.substr(at, length);
      at += length - 1;
    }
  }
  return expanded;
}
}  // namespace photofinish::workspace
