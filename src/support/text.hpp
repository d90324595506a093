#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish {
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

using word_list = std::initializer_list<std::string_view>;
bool contains_any(std::string_view text, word_list parts);
bool starts_with_any(std::string_view text, word_list starts);
bool ends_with_any(std::string_view text, word_list endings);

/// An ASCII letter, a digit or an underscore.
bool is_name_character(char c);

void replace_all(std::string& text, const std::string& old, std::string_view fresh);

/// Of ASCII letters only.
std::string lower_case(std::string_view text);

/// Empty text has no parts, and a final separator adds none.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "a; b; and 3 more".
std::string first_few(std::vector<std::string> parts, std::size_t most, std::string_view separator);

/// One of git's hashes, as people read it.
inline std::string abbreviated(const std::string& hash) { return hash.substr(0, 10); }

/// "1 state", "2 states".
std::string counted(std::size_t count, std::string_view noun);

/// Levenshtein's, ignoring case.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// "there is no axis 'n'. Did you mean 'N'?", or with the known names when none is close.
std::string not_among(std::string_view kind, std::string_view name,
                      const std::vector<std::string>& known);

/// Control characters become spaces, so that users' text cannot drive a terminal, break a line or
/// reverse what follows it.
std::string printable(std::string_view text);

std::size_t character_count(std::string_view text);

/// In a terminal's columns, of which Chinese, Japanese and Korean characters take two.
std::size_t display_width(std::string_view text);

/// Cut to `width` columns by dropping the middle, since names differ at either end.
std::string shortened(std::string_view text, std::size_t width);

/// Lines of at most `width` columns, broken at spaces; a longer word keeps its own line.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// Lines of `width` columns, but for the last, whatever the words.
std::vector<std::string> cut_into_lines(std::string_view text, std::size_t width);

/// One word for a POSIX shell.
std::string shell_word(std::string_view text);
std::string shell_line(const std::vector<std::string>& words);

/// Text that Markdown shows as it is, in a paragraph or a table cell.
std::string markdown_text(std::string_view text);
std::string markdown_code(std::string_view text);
}  // namespace photofinish
