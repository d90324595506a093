#include "report/phrases.hpp"
#include "review/code/lexer.hpp"
#include "review/views/outline.hpp"
#include "review/views/views.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
using photofinish::report::emphasised;
using photofinish::report::paragraph;
using photofinish::report::tone;

/// Its lines without control characters, but for the tabs that code needs.
strings lines_of(std::string_view text) {
  auto lines = split(text, '\n');
  for (auto& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
    auto parts = split(line + '\t', '\t');
    for (auto& part : parts) part = printable(part);
    line = join(parts, "\t");
  }
  return lines;
}

/// The widest label of the section that starts at `first`.
std::size_t label_width(const std::vector<block>& blocks, std::size_t first) {
  constexpr std::size_t widest = 20;
  std::size_t width = 0;
  for (auto at = first + 1; at < blocks.size() && blocks[at].is != block::sort::heading; ++at) {
    width = std::max(width, std::min(display_width(blocks[at].label), widest));
  }
  return width;
}

tone tone_of(const std::string& label) {
  if (label == "error" || label == "failure" || label == "unresolved") return tone::bad;
  return label == "warning" ? tone::doubtful : tone::plain;
}

std::string item_for_terminal(const block& item, std::size_t width, const terminal& screen) {
  const std::string margin(width == 0 ? 2 : width + 4, ' ');
  const auto label = printable(item.label);
  const auto mood = tone_of(label);
  std::string lines = "- ";
  if (width > 0) {
    lines = "  " + (mood == tone::plain ? label : emphasised(label, mood, screen)) +
            std::string(width - std::min(width, display_width(label)) + 2, ' ');
  }
  const auto subject = printable(item.subject);
  const auto text = printable(item.text);
  if (subject.empty()) {
    lines += text.empty() ? "\n" : paragraph(margin, text, screen).substr(margin.size());
  } else if (margin.size() + display_width(subject) + 2 + display_width(text) <= screen.columns) {
    lines += subject + (text.empty() ? "" : "  " + text) + "\n";
  } else {
    lines += subject + "\n" + paragraph(margin, text, screen);
  }
  return lines + paragraph(margin, item.detail, screen);
}

std::string quotation_for_terminal(const std::string& text, const terminal& screen) {
  std::string quoted;
  for (const auto& line : lines_of(trimmed(text))) {
    const bool fits = display_width(line) + 4 <= screen.columns;
    for (const auto& part : fits ? strings{line} : wrapped(line, screen.columns - 4)) {
      quoted += part.empty() ? "  │\n" : "  │ " + part + "\n";
    }
  }
  return quoted;
}

/// In a fence that nothing in it can close.
std::string fenced(const strings& lines, const char* language) {
  if (lines.empty()) return "";
  const auto text = join(lines, "\n");
  std::size_t longest = 2;
  for (auto at = text.find('`'); at != std::string::npos; at = text.find('`', at)) {
    const auto end = std::min(text.find_first_not_of('`', at), text.size());
    longest = std::max(longest, end - at);
    at = end;
  }
  return formatted("\n{0}{1}\n{2}\n{0}\n", std::string(longest + 1, '`'), language, text);
}

/// GitHub finds mentions, issues and addresses even after escapes, but not in code.
std::string inert_markdown(const std::string& text) {
  auto words = split(printable(text), ' ');
  for (auto& word : words) {
    const bool could_link = contains_any(lower_case(word), {"@", "#", "://", "www.", "gh-"});
    word = could_link ? markdown_code(word) : markdown_text(word);
  }
  return join(words, " ");
}

std::string item_as_markdown(const block& item) {
  strings parts;
  if (!item.label.empty()) parts.push_back("**" + inert_markdown(item.label) + "**");
  if (!item.subject.empty()) parts.push_back(markdown_code(item.subject));
  if (!item.text.empty()) parts.push_back(inert_markdown(item.text));
  return "- " + join(parts, " ") +
         (item.detail.empty() ? "" : "<br>" + inert_markdown(item.detail)) + "\n";
}
}  // namespace

std::string terminal_view(const report& made, const terminal& screen) {
  const auto blocks = outline_of(made, true);
  std::string page;
  std::size_t width = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const auto& one = blocks[index];
    switch (one.is) {
      case block::sort::heading:
        width = label_width(blocks, index);
        page += (page.empty() ? "" : "\n") + emphasised(printable(one.text), tone::plain, screen) +
                "\n";
        break;
      case block::sort::alert:
        for (const auto& line : split(paragraph("", one.text, screen), '\n')) {
          page += emphasised(line, tone::bad, screen) + "\n";
        }
        break;
      case block::sort::sentence:
        page += paragraph("  ", one.text, screen);
        break;
      case block::sort::item:
        page += item_for_terminal(one, width, screen);
        break;
      case block::sort::quotation:
        page += quotation_for_terminal(one.text, screen);
        break;
      case block::sort::patch:
        page += screen.is_terminal ? join(lines_of(one.text), "\n") + "\n" : one.text;
        break;
    }
  }
  return page;
}

std::string markdown_view(const report& made) {
  auto page = formatted("# Review: {}\n", name_of(made.mode, mode_names));
  auto last = block::sort::heading;
  for (const auto& one : outline_of(made, false)) {
    switch (one.is) {
      case block::sort::heading:
        page += "\n## " + inert_markdown(one.text) + "\n";
        break;
      case block::sort::alert:
        page += "\n> [!WARNING]\n> **" + inert_markdown(one.text) + "**\n";
        break;
      case block::sort::sentence:
        page += "\n" + inert_markdown(one.text) + "\n";
        break;
      case block::sort::item:
        page += (last == block::sort::item ? "" : "\n") + item_as_markdown(one);
        break;
      case block::sort::quotation:
        page += fenced(lines_of(trimmed(one.text)), "text");
        break;
      case block::sort::patch:
        page += fenced(lines_of(one.text), "diff");
        break;
    }
    last = one.is;
  }
  return page;
}
}  // namespace photofinish::review
