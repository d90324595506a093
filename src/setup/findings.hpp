#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace photofinish::setup {
enum class severity : std::uint8_t {
  ok,
  warning,  // some races will work, or work less well
  problem,  // it would stop a race
};

struct finding {
  std::string check;
  severity level = severity::ok;
  std::string message;
  std::string advice;
};

using findings = std::vector<finding>;

std::string text_view(const findings& found, std::size_t columns);
std::string markdown_view(const findings& found);
std::string json_view(const findings& found);
}  // namespace photofinish::setup
