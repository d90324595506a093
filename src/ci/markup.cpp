#include "ci/markup.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cctype>

namespace photofinish::ci {
std::string code_cell(const std::string& text) {
  auto cell = markdown_code(text);
  replace_all(cell, "|", "\\|");
  return cell;
}

std::string html_name(const std::string& text) {
  const auto is_inert = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == ' ' || c == '_' || c == '+';
  };
  if (std::ranges::all_of(text, is_inert)) return text;
  std::string html = "<code>";
  for (const char c : printable(text)) {
    const bool is_markup = c == '<' || c == '>' || c == '&';
    html += is_markup ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return html + "</code>";
}

std::string folded(const std::string& html_heading, const std::string& markdown) {
  return "<details><summary>" + html_heading + "</summary>\n\n" + markdown + "\n</details>\n\n";
}

std::string table_row(const strings& cells) { return "| " + join(cells, " | ") + " |\n"; }

std::string and_more(std::size_t count, std::size_t shown) {
  return count > shown ? "\nAnd " + std::to_string(count - shown) + " more.\n" : "";
}
}  // namespace photofinish::ci
