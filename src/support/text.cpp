#include "support/text.hpp"

#include "support/format.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace photofinish {
namespace {
bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string_view first_character(std::string_view text) {
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), starts_character)};
}

std::size_t columns_of(std::string_view character) {
  // fmt knows which are wide, and leaves those unpadded.
  return character.size() > 1 && formatted("{:2}", character) == character ? 2 : 1;
}

/// The longest start that fits.
std::string_view start_within(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const auto character = first_character(text.substr(bytes));
    const auto columns = columns_of(character);
    if (columns > width) break;
    width -= columns;
    bytes += character.size();
  }
  return text.substr(0, bytes);
}

/// The bytes of the control character that starts the text, or 0.
std::size_t control_length(std::string_view text) {
  // In UTF-8, bytes sort as their characters do.
  constexpr std::pair<std::string_view, std::string_view> ranges[] = {
      {{"\0", 1}, "\x1F"},
      {"\x7F", "\x7F"},
      {"\xC2\x80", "\xC2\x9F"},           // C1, with a terminal's short escapes
      {"\xD8\x9C", "\xD8\x9C"},           // U+061C, the Arabic letter mark
      {"\xE2\x80\x8E", "\xE2\x80\x8F"},   // U+200E and U+200F, marks of direction
      {"\xE2\x80\xA8", "\xE2\x80\xAE"},   // U+2028 to U+202E: line breaks, embeddings, overrides
      {"\xE2\x81\xA6", "\xE2\x81\xA9"}};  // U+2066 to U+2069, isolates
  for (const auto& [first, last] : ranges) {
    const auto start = text.substr(0, first.size());
    if (first <= start && start <= last) return start.size();
  }
  return 0;
}
}  // namespace

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const bool equal = std::tolower(c) == std::tolower(static_cast<unsigned char>(to[i - 1]));
      const auto best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (equal ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const auto first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

bool contains_any(std::string_view text, word_list parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

bool starts_with_any(std::string_view text, word_list starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool ends_with_any(std::string_view text, word_list endings) {
  return std::ranges::any_of(endings, [&](auto ending) { return text.ends_with(ending); });
}

bool is_name_character(char c) { return is_alphanumeric(c) || c == '_'; }

void replace_all(std::string& text, const std::string& old, std::string_view fresh) {
  if (old.empty()) return;
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const auto& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string first_few(std::vector<std::string> parts, std::size_t most,
                      std::string_view separator) {
  if (const auto all = parts.size(); all > most) {
    parts.resize(most);
    parts.push_back("and " + std::to_string(all - most) + " more");
  }
  return join(parts, separator);
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string not_among(std::string_view kind, std::string_view name,
                      const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 12;
  auto message = "there is no " + std::string(kind) + " '" + std::string(name) + "'.";
  const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
  const auto closest = std::ranges::min_element(known, {}, distance);
  if (closest == known.end()) return message;
  if (distance(*closest) <= (name.size() + 2) / 3 && distance(*closest) < name.size()) {
    return message + " Did you mean '" + *closest + "'?";
  }
  return known.size() > most_listed ? message
                                    : message + " Choose from: " + join(known, ", ") + ".";
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const auto length = text[0] >= ' ' && text[0] <= '~' ? 0 : control_length(text);
    clean += length > 0 ? ' ' : text[0];
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return clean;
}

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto character = first_character(text);
    width += columns_of(character);
    text.remove_prefix(character.size());
  }
  return width;
}

std::string shortened(std::string_view text, std::size_t width) {
  const auto length = display_width(text);
  if (length <= width) return std::string(text);
  const auto head = (width - 1) / 2;
  const auto tail = width - 1 - head;
  auto ending = text.substr(start_within(text, length - tail).size());
  if (display_width(ending) > tail) ending.remove_prefix(first_character(ending).size());
  return std::string(start_within(text, head)) + "…" + std::string(ending);
}

std::vector<std::string> cut_into_lines(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const auto line = start_within(text, width);
    text.remove_prefix(lines.emplace_back(line.empty() ? first_character(text) : line).size());
  }
  return lines;
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (const auto& word : split(text, ' ')) {
    if (lines.empty() || display_width(lines.back()) + 1 + display_width(word) > width) {
      lines.push_back(word);
    } else {
      lines.back() += " " + word;
    }
  }
  return lines;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_-./:=,+@%"); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word(text);
  replace_all(word, "'", R"('\'')");
  return "'" + word + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

std::string markdown_text(std::string_view text) {
  const std::string line = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    // An underscore inside a word means nothing to Markdown, and names are full of them.
    const bool inside_word = at > 0 && at + 1 < line.size() && is_alphanumeric(line[at - 1]) &&
                             is_alphanumeric(line[at + 1]);
    if (is_one_of(line[at], "\\`*[]<>|&~$#") || (line[at] == '_' && !inside_word)) escaped += '\\';
    escaped += line[at];
  }
  return escaped;
}

std::string markdown_code(std::string_view text) {
  std::string fence = "`";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  const std::string margin = fence.size() > 1 || text.empty() ? " " : "";
  return fence + margin + printable(text) + margin + fence;
}
}  // namespace photofinish
