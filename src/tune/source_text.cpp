#include "tune/source_text.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cctype>

namespace photofinish::tune {
namespace {
constexpr auto npos = std::string_view::npos;
}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::ranges::all_of(text, is_name_character);
}

std::string with_plain_spaces(std::string_view source) {
  std::string text(source);
  replace_all(text, "\u00A0", "  ");
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text, const std::string& file_name) {
  if (text.find('\0') != npos) {
    throw bad_input(file_name + " is UTF-16 or not text; save it as UTF-8");
  }
  text = without_byte_order_mark(text);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::optional<directive> directive_in(std::string_view line) {
  const auto slashes = line.find("//");
  const auto start = line.find_first_not_of('/', slashes);
  const auto comment = start == npos ? std::string_view() : trimmed(line.substr(start));
  if (!comment.starts_with('%')) return std::nullopt;
  const auto end = comment.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1);
  if (end == 1 || end == npos || comment[end] != '%') return std::nullopt;
  return directive{.name = comment.substr(1, end - 1),
                   .text = trimmed(comment.substr(end + 1)),
                   .follows_code = !trimmed(line.substr(0, slashes)).empty()};
}

std::optional<std::string_view> directive_in(std::string_view line, std::string_view name) {
  const auto found = directive_in(line);
  return found && found->name == name ? std::optional(found->text) : std::nullopt;
}

void fail_at(const std::string& file_name, std::size_t index, const std::string& cause) {
  throw bad_input(formatted("{}:{}: {}", file_name, index + 1, cause));
}

text_with_placeholders::text_with_placeholders(std::string_view text) : literals(1) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto end = text[at] == '@' ? text.find_first_of("@ \t\r\n", at + 1) : npos;
    if (end == npos || text[end] != '@') {
      literals.back() += text[at];
      continue;
    }
    if (end == at + 1) {
      literals.back() += '@';
    } else {
      placeholders.emplace_back(text.substr(at + 1, end - at - 1));
      literals.emplace_back();
    }
    at = end;
  }
}

std::string text_with_placeholders::filled(const std::vector<std::string>& values) const {
  auto text = literals.front();
  for (std::size_t i = 0; i < values.size(); ++i) text += values[i] + literals[i + 1];
  return text;
}
}  // namespace photofinish::tune
