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
  // The open quote at each level of $( ), or a space for none.
  std::string quotes = " ";
  for (std::size_t at = 0; at < script.size(); ++at) {
    char& quote = quotes.back();
    if (const auto* words = take_placeholder(script, at, values)) {
      // Inside quotes, step out of them and back in.
      expanded += quote == ' ' ? shell_line(*words) : quote + shell_word(join(*words, " ")) + quote;
      continue;
    }
    const char c = script[at];
    expanded += c;
    if (c == quote && quote != ' ') {
      quote = ' ';
    } else if (quote == '\'') {
      continue;
    } else if (c == '#' && quote == ' ' && (at == 0 || trimmed(script.substr(at - 1, 1)).empty())) {
      while (at + 1 < script.size() && script[at + 1] != '\n') expanded += script[++at];
    } else if (c == '\\' && at + 1 < script.size()) {
      expanded += script[++at];
    } else if (c == '(' && (quote == ' ' || script[at - 1] == '$')) {
      quotes += ' ';
    } else if (quote == ' ' && c == ')' && quotes.size() > 1) {
      quotes.pop_back();
    } else if (quote == ' ' && (c == '\'' || c == '"')) {
      quote = c;
    }
  }
  return expanded;
}
}  // namespace photofinish::workspace
