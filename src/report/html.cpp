#include "report/report.hpp"

#include <string_view>

namespace photofinish::report {
namespace {
constexpr std::string_view page =
#include "html_page.inc"
    ;
constexpr std::string_view data_marker = "{comparison}";
}  // namespace

std::string html_view(const compare::comparison& result) {
  const auto data = json_view(result);
  const auto marker = page.find(data_marker);
  std::string text;
  text.reserve(page.size() + data.size());
  text += page.substr(0, marker);
  // Only a '<' can end a script element or open a comment in it, and JSON has none outside strings.
  for (const char letter : data) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  text += page.substr(marker + data_marker.size());
  return text;
}
}  // namespace photofinish::report
