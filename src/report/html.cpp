#include "report/report.hpp"

#include <string_view>

namespace photofinish::report {
namespace {
constexpr std::string_view report_page =
#include "html_page.inc"
    ;
}  // namespace

std::string html_view(const compare::comparison& result) {
  return page_with_data(report_page, "{comparison}", json_view(result));
}

std::string page_with_data(std::string_view page, std::string_view data_marker,
                           const std::string& data) {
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
