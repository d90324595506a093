#include "review/code/lexer.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_name_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) ||
         (static_cast<unsigned char>(c) & 0x80U) != 0;
}

class lexer {
 public:
  lexer(std::string_view text, const std::string& path, language written_in)
      : m_text(text), m_path(&path), m_is_python(written_in == language::python) {}

  lexed_file run() {
    while (m_at < m_text.size()) step();
    end_directive();
    return std::move(m_file);
  }

 private:
  char at(std::size_t offset) const { return offset < m_text.size() ? m_text[offset] : '\0'; }
  bool is_at(std::size_t offset, std::string_view word) const {
    return at(offset) == word[0] && m_text.substr(offset).starts_with(word);
  }
  std::size_t past(std::string_view end, std::size_t from) const {
    const auto found = m_text.find(end, from);
    return found == std::string_view::npos ? m_text.size() : found + end.size();
  }

  /// The length of a backslash that joins two lines, with its line end; or 0.
  std::size_t splice_at(std::size_t offset) const {
    if (at(offset) != '\\') return 0;
    auto end = offset + 1;
    while (at(end) == ' ' || at(end) == '\t') ++end;
    if (!is_line_end(at(end))) return 0;
    return end + (is_at(end, "\r\n") ? 2 : 1) - offset;
  }

  /// Editors and web pages leave byte-order marks and no-break spaces in code.
  std::size_t blank_at(std::size_t offset) const {
    if (is_at(offset, "\xEF\xBB\xBF")) return 3;
    if (is_at(offset, "\xC2\xA0")) return 2;
    return static_cast<unsigned char>(at(offset)) <= ' ' ? 1 : splice_at(offset);
  }

  void move_to(std::size_t end) {
    for (end = std::min(end, m_text.size()); m_at < end; ++m_at) m_line += m_text[m_at] == '\n';
  }

  void emit(token_kind kind, std::size_t first, std::size_t last, std::size_t end) {
    first = std::min(first, m_text.size());
    const token made{kind, m_text.substr(first, std::max(first, last) - first), m_path, m_line};
    (m_is_in_directive ? m_words : m_file.tokens).push_back(made);
    m_line_has_code = true;
    move_to(end);
  }

  void end_directive() {
    if (!m_words.empty()) m_file.directives.push_back({m_file.tokens.size(), m_words});
    m_words.clear();
    m_is_in_directive = false;
  }

  void read_comment(std::size_t end) {
    comment found{m_text.substr(m_at, end - m_at), m_line, m_line, m_line_has_code};
    move_to(end);
    found.last_line = m_line;
    m_file.comments.push_back(found);
  }

  std::size_t end_of_line() const {
    auto end = m_at;
    while (end < m_text.size() && !is_line_end(m_text[end])) {
      end += m_is_python ? 1 : std::max<std::size_t>(splice_at(end), 1);
    }
    return end;
  }

  /// One that is never closed ends with its line.
  void read_quoted(char closing) {
    if (const std::string triple(3, closing); m_is_python && is_at(m_at, triple)) {
      const auto end = past(triple, m_at + 3);
      return emit(token_kind::string, m_at + 3, end - 3, end);
    }
    auto end = m_at + 1;
    while (end < m_text.size() && m_text[end] != closing && !is_line_end(m_text[end])) {
      end += m_text[end] == '\\' ? std::max<std::size_t>(splice_at(end), 2) : 1;
    }
    emit(token_kind::string, m_at + 1, end, at(end) == closing ? end + 1 : end);
  }

  void read_name() {
    constexpr std::size_t longest_delimiter = 16;
    auto end = m_at;
    while (is_name_byte(at(end)) && (at(end) > 0 || blank_at(end) == 0)) ++end;
    const token name{token_kind::name, m_text.substr(m_at, end - m_at)};
    if (at(end) == '"' && !m_is_python && name.is_any({"R", "LR", "uR", "UR", "u8R"})) {
      const auto length = m_text.substr(end + 1, longest_delimiter + 1).find('(');
      if (length != std::string_view::npos) {
        const auto closing = ")" + std::string(m_text.substr(end + 1, length)) + '"';
        const auto last = past(closing, end + length + 2);
        return emit(token_kind::string, end + length + 2, last - std::min(last, closing.size()),
                    last);
      }
    }
    emit(token_kind::name, m_at, end, end);
  }

  void read_number() {
    auto end = m_at + 1;
    const auto continues = [&] {
      const bool follows_exponent = at(end - 1) == 'e' || at(end - 1) == 'E';
      return (is_name_byte(at(end)) && at(end) > 0) || at(end) == '.' ||
             (at(end) == '\'' && is_name_byte(at(end + 1))) ||
             (follows_exponent && (at(end) == '-' || at(end) == '+'));
    };
    while (continues()) ++end;
    emit(token_kind::number, m_at, end, end);
  }

  void read_sign() {
    // As some editors space a launch.
    if (is_at(m_at, "<< <")) {
      emit(token_kind::sign, m_at, m_at, m_at + 4);
      (m_is_in_directive ? m_words : m_file.tokens).back().text = "<<<";
      return;
    }
    std::size_t length = 1;
    for (const std::string_view sign :
         {"<<<", "...", "::", "->", "##", "==", "!=", "<=", ">=", "<<", "&&", "||"}) {
      if (length == 1 && is_at(m_at, sign)) length = sign.size();
    }
    emit(token_kind::sign, m_at, m_at + length, m_at + length);
  }

  void step() {
    const char c = m_text[m_at];
    if (is_line_end(c)) {
      end_directive();
      m_line_has_code = false;
    }
    if (const auto blank = blank_at(m_at); blank > 0) return move_to(m_at + blank);
    if (is_at(m_at, m_is_python ? "#" : "//")) return read_comment(end_of_line());
    if (!m_is_python && is_at(m_at, "/*")) return read_comment(past("*/", m_at + 2));
    if (c == '#' && !m_line_has_code) {
      m_is_in_directive = m_line_has_code = true;
      return move_to(m_at + 1);
    }
    if (c == '"' || c == '\'') return read_quoted(c);
    if (c == '<' && m_words.size() == 1 && m_words[0] == "include") return read_quoted('>');
    if (is_digit(c)) return read_number();
    is_name_byte(c) ? read_name() : read_sign();
  }

  std::string_view m_text;
  const std::string* m_path;
  bool m_is_python;
  std::size_t m_at = 0;
  int m_line = 1;
  bool m_line_has_code = false;
  bool m_is_in_directive = false;
  std::vector<token> m_words;
  lexed_file m_file;
};
}  // namespace

bool token::is_any(word_list words) const {
  return !is_string() && std::find(words.begin(), words.end(), text) != words.end();
}

std::vector<std::string> lexed_file::includes() const {
  std::vector<std::string> names;
  for (const auto& [tokens_before, words] : directives) {
    if (words.size() > 1 && words[0] == "include") names.push_back(words[1].str());
  }
  return names;
}

lexed_file lex(std::string_view text, const std::string& path, language written_in) {
  return lexer(text, path, written_in).run();
}
}  // namespace photofinish::review
