#include "setup/findings.hpp"

#include "support/format.hpp"
#include "support/json.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace photofinish::setup {
namespace {
const char* name_of(severity level) {
  constexpr std::array names{"ok", "warning", "problem"};
  return names.at(static_cast<std::size_t>(level));
}

std::string summary_of(const findings& found) {
  const auto count = [&](severity level) {
    return counted(std::ranges::count(found, level, &finding::level), name_of(level));
  };
  return formatted("{}, {}.\n", count(severity::problem), count(severity::warning));
}
}  // namespace

std::string text_view(const findings& found, std::size_t columns) {
  constexpr std::size_t margin = 25;
  const auto width = std::max(columns, 2 * margin) - margin;
  std::string text;
  for (const auto& one : found) {
    auto label = formatted("{:<9}{}", name_of(one.level), one.check);
    for (const auto& paragraph : {one.message, one.advice}) {
      if (paragraph.empty()) continue;
      for (const auto& line : wrapped(printable(paragraph), width)) {
        text += padded(std::exchange(label, ""), margin, alignment::left) + line + "\n";
      }
    }
  }
  return text + "\n" + summary_of(found);
}

std::string markdown_view(const findings& found) {
  std::string text = "| Check | Status | Found | What to do |\n|---|---|---|---|\n";
  for (const auto& one : found) {
    text += formatted("| {} | {} | {} | {} |\n", one.check, name_of(one.level),
                      markdown_text(one.message), markdown_text(one.advice));
  }
  return text + "\n" + summary_of(found);
}

std::string json_view(const findings& found) {
  auto checks = json::array();
  for (const auto& one : found) {
    checks.push_back(
        {{"check", one.check}, {"status", name_of(one.level)}, {"message", one.message}});
    if (!one.advice.empty()) checks.back()["advice"] = one.advice;
  }
  return json_text({{"checks", checks}}, 2) + "\n";
}
}  // namespace photofinish::setup
