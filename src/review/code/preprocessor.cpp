#include "review/code/preprocessor.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr int deepest_expansion = 64;
constexpr std::size_t most_expanded = 500'000;
constexpr std::size_t longest_made_token = 1024;

int bracket_step(const token& word) {
  if (word.kind != token_kind::sign) return 0;
  if (word.is_any({"(", "{", "["})) return 1;
  return word.is_any({")", "}", "]"}) ? -1 : 0;
}

class branches {
 public:
  bool is_live() const { return m_open.empty() || m_open.back().is_live; }
  void passed(const token& word) { m_depth += bracket_step(word); }

  void follow(const std::vector<token>& words) {
    const bool is_off =
        words.size() == 2 && words[0].is_any({"if", "elif"}) && words[1].is_any({"0", "false"});
    if (words[0].is_any({"if", "ifdef", "ifndef"})) {
      m_open.push_back({.is_live = is_live() && !is_off, .is_over = !is_live(), .depth = m_depth});
    } else if (!m_open.empty() && words[0] == "endif") {
      m_open.pop_back();
    } else if (!m_open.empty() && starts_with_any(words[0].text, {"else", "elif"})) {
      auto& latest = m_open.back();
      latest.is_over = latest.is_over || latest.depth != m_depth;
      latest.is_live = !latest.is_over && !is_off;
    }
  }

 private:
  struct conditional {
    bool is_live;
    bool is_over;
    long depth;
  };
  std::vector<conditional> m_open;
  long m_depth = 0;
};

/// Reads from the bracket at `at`, and leaves that at the closing one. The last of `count`
/// arguments takes any that follow.
std::vector<std::vector<token>> macro_arguments(const std::vector<token>& input, std::size_t& at,
                                                std::size_t count) {
  std::vector<std::vector<token>> arguments(1);
  int depth = 0;
  for (++at; at < input.size() && (depth > 0 || input[at] != ")"); ++at) {
    if (input[at].is_any({"(", ")"})) depth += bracket_step(input[at]);
    if (depth == 0 && input[at] == "," && arguments.size() < count) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(input[at]);
    }
  }
  arguments.resize(count);
  return arguments;
}

std::string stringified(const std::vector<token>& argument) {
  std::string text;
  for (const auto& word : argument) text += text.size() < longest_made_token ? word.text : "";
  return text;
}

void check_expansion_depth(int depth) {
  if (depth <= deepest_expansion) return;
  throw bad_input(formatted("its macros or includes nest over {} deep", deepest_expansion));
}
}  // namespace

lexed_file live_part_of(const lexed_file& file) {
  lexed_file live{.comments = file.comments};
  branches state;
  std::size_t at = 0;
  const auto copy_until = [&](std::size_t end) {
    for (; at < end && state.is_live(); ++at) {
      live.tokens.push_back(file.tokens[at]);
      state.passed(file.tokens[at]);
    }
    at = end;
  };
  for (const auto& [tokens_before, words] : file.directives) {
    copy_until(tokens_before);
    state.follow(words);
    if (state.is_live()) live.directives.push_back({live.tokens.size(), words});
  }
  copy_until(file.tokens.size());
  return live;
}

void preprocessor::read(const lexed_file& file, int depth) {
  check_expansion_depth(depth);
  if (!m_read.insert(&file).second) return;
  auto from = file.tokens.begin();
  for (const auto& [tokens_before, words] : file.directives) {
    if (words.size() < 2 || !words[0].is_any({"define", "undef", "include"})) continue;
    const auto to = file.tokens.begin() + static_cast<std::ptrdiff_t>(tokens_before);
    expand({from, to}, m_tokens, 0);
    from = to;
    if (words[0] == "define") define(words);
    if (words[0] == "undef") m_macros.erase(words[1].text);
    const auto* included = words[0] == "include" ? m_find(*words[0].path, words[1].str()) : nullptr;
    if (included != nullptr) read(*included, depth + 1);
  }
  expand({from, file.tokens.end()}, m_tokens, 0);
}

void preprocessor::define(const tokens& words) {
  const auto name = words[1].text;
  macro defined{.takes_arguments =
                    words.size() > 2 && words[2] == "(" && words[2].text.begin() == name.end()};
  auto word = words.begin() + 2;
  if (defined.takes_arguments) {
    for (; word != words.end() && *word != ")"; ++word) {
      if (word->is_name()) defined.parameters.push_back(word->text);
      if (*word == "..." && !word[-1].is_name()) defined.parameters.emplace_back("__VA_ARGS__");
    }
    if (word != words.end()) ++word;
  }
  defined.body.assign(word, words.end());
  // The checks know these by name, wherever they are defined.
  if (!name.starts_with("NVBENCH_BENCH")) m_macros[name] = std::move(defined);
}

void preprocessor::expand(const tokens& input, tokens& output, int depth) {
  check_expansion_depth(depth);
  if (depth > 0) m_expanded += input.size() + 1;
  if (m_expanded > most_expanded) {
    throw bad_input(formatted("its macros expand to over {} tokens", most_expanded));
  }
  for (std::size_t at = 0; at < input.size(); ++at) {
    const auto found = input[at].is_name() ? m_macros.find(input[at].text) : m_macros.end();
    const bool is_called = at + 1 < input.size() && input[at + 1] == "(";
    if (found == m_macros.end() || m_expanding.contains(found->first) ||
        (found->second.takes_arguments && !is_called)) {
      output.push_back(input[at]);
      continue;
    }
    const auto& [name, called] = *found;
    std::vector<tokens> arguments;
    if (called.takes_arguments) arguments = macro_arguments(input, ++at, called.parameters.size());
    const auto body = substituted(called, arguments, depth);
    m_expanding.insert(name);
    expand(body, output, depth + 1);
    m_expanding.erase(name);
  }
}

preprocessor::tokens preprocessor::substituted(const macro& called,
                                               const std::vector<tokens>& arguments, int depth) {
  const auto& body = called.body;
  tokens result;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at].is_any({"#", "##"})) continue;
    const auto before = at > 0 ? body[at - 1] : token{};
    const auto parameter = std::find(called.parameters.begin(), called.parameters.end(),
                                     body[at].is_name() ? body[at].text : "");
    tokens part{body[at]};
    if (parameter != called.parameters.end())
      part = arguments[parameter - called.parameters.begin()];

    if (before == "#") {
      part = {{token_kind::string, keep(stringified(part)), before.path, before.line}};
    } else if (before == "##" && !part.empty() && !result.empty() && result.back() != ",") {
      result.back().text =
          keep((result.back().str() + part.front().str()).substr(0, longest_made_token));
      part.erase(part.begin());
    }
    if (parameter != called.parameters.end() && (at + 1 == body.size() || body[at + 1] != "##")) {
      expand(part, result, depth + 1);
    } else {
      m_expanded += part.size();
      if (m_expanded <= most_expanded) result.insert(result.end(), part.begin(), part.end());
    }
  }
  return result;
}
}  // namespace photofinish::review
