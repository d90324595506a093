#include "tune/entry_layout.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace photofinish::tune {
namespace {
constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t longest_field = 1000;
constexpr std::size_t most_marker_lines = 20;

bool is_blank(char c) { return blanks.find(c) != std::string_view::npos; }

int depth_change(char c) {
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

/// Whether a marker goes on in the next comment line, as when clang-format has wrapped it.
bool goes_on(std::string_view layout, std::string_view next) {
  int depth = 0;
  for (const char c : layout) depth += depth_change(c);
  const bool has_ended = layout.ends_with(',') || layout.ends_with(';');
  return depth > 0 || (!has_ended && !text_with_placeholders(next).placeholders.empty());
}

std::string_view after(std::string_view text, std::string_view closing, std::size_t from) {
  const auto at = text.find(closing, from);
  return text.substr(at == std::string_view::npos ? text.size() : at + closing.size());
}

std::string_view after_blanks_and_comments(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (text.starts_with("//")) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (text.starts_with("/*")) {
      text = after(text, "*/", 2);
    } else {
      return text;
    }
  }
}

std::string_view after_string(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return text.substr(std::min(at + 1, text.size()));
}

/// Leaves `text` alone unless it starts with all of `literal`.
bool take_literal(std::string_view& text, std::string_view literal) {
  auto rest = text;
  for (const char c : literal) {
    if (is_blank(c)) continue;
    if (!rest.starts_with(c) || rest.starts_with("//") || rest.starts_with("/*")) {
      rest = after_blanks_and_comments(rest);
    }
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
  }
  text = rest;
  return true;
}

/// Up to the literal that follows it, or to what cannot be in one value.
std::string_view take_field(std::string_view& text, std::string_view next) {
  text = after_blanks_and_comments(text);
  const bool ends_at_blank = trimmed(next).empty();
  std::size_t length = 0;
  for (int depth = 0; length < std::min(text.size(), longest_field); ++length) {
    auto rest = text.substr(length);
    const char c = rest.front();
    const bool is_stop = c == ',' || c == ';' || depth_change(c) < 0 || rest.starts_with("//") ||
                         rest.starts_with("/*");
    const bool is_next = length > 0 && (ends_at_blank ? is_blank(c) : take_literal(rest, next));
    if (depth == 0 && (is_stop || is_next)) break;
    depth += depth_change(c);
  }
  const auto field = trimmed(text.substr(0, length));
  text.remove_prefix(field.size());
  return field;
}
}  // namespace

std::vector<entry_marker> find_markers(const std::vector<std::string_view>& lines) {
  std::vector<entry_marker> markers;
  for (std::size_t first = 0; first < lines.size(); ++first) {
    const auto directive = directive_in(lines[first], "ENTRY");
    if (!directive) continue;
    std::string layout(*directive);
    auto last = first;
    for (; last + 1 < std::min(lines.size(), first + most_marker_lines); ++last) {
      const auto next = trimmed(lines[last + 1]);
      if (!next.starts_with("//") || directive_in(next, "ENTRY") || !goes_on(layout, next)) break;
      layout += " " + std::string(trimmed(next.substr(2)));
    }
    markers.push_back({first, last, text_with_placeholders(trimmed(layout))});
  }
  return markers;
}

layout_match match_layout(const text_with_placeholders& layout, std::string_view text) {
  layout_match match;
  auto rest = text;
  for (std::size_t i = 0; i < layout.placeholders.size(); ++i) {
    if (!take_literal(rest, layout.literals[i])) return match;
    const auto field = take_field(rest, layout.literals[i + 1]);
    if (field.empty()) return match;
    match.fields.push_back(field);
  }
  std::string_view ending = layout.literals.back();
  const bool is_listed = ending.ends_with(',');
  if (is_listed) ending.remove_suffix(1);
  if (!take_literal(rest, ending)) return match;
  match.lacks_comma = is_listed && !take_literal(rest, ",");
  match.text = text.substr(0, text.size() - rest.size());
  return match;
}

std::vector<layout_match> find_entries(const text_with_placeholders& layout,
                                       std::string_view code) {
  std::vector<layout_match> found;
  bool follows_entry = false;
  for (int depth = 0; depth >= 0;) {
    const auto rest = after_blanks_and_comments(code);
    if (rest.empty()) break;
    const auto skipped = code.substr(0, code.size() - rest.size());
    const bool starts_line = skipped.find_first_of("\r\n") != std::string_view::npos;
    auto match =
        depth == 0 && (starts_line || follows_entry) ? match_layout(layout, rest) : layout_match();
    follows_entry = !match.text.empty();
    if (follows_entry) {
      code = rest.substr(match.text.size());
    } else {
      depth += depth_change(rest.front());
      code = rest.starts_with('"') ? after_string(rest) : rest.substr(1);
    }
    if (!match.fields.empty()) found.push_back(std::move(match));
  }
  return found;
}

std::string without_entries(std::string_view header, const std::string& file_name) {
  const auto lines = lines_of(header, file_name);
  std::string blanked(header);
  for (const auto& marker : find_markers(lines)) {
    const std::string_view below(lines[marker.last_line].end(), header.end());
    for (const auto& entry : find_entries(marker.layout, below)) {
      if (entry.text.empty()) continue;
      blanked.replace(entry.text.data() - header.data(), entry.text.size(), entry.text.size(), ' ');
    }
  }
  std::string code;
  for (const auto line : lines_of(blanked, file_name)) {
    if (!trimmed(line).starts_with("//")) code += trimmed(line);
  }
  return code;
}
}  // namespace photofinish::tune
