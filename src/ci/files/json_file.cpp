#include "ci/files/json_file.hpp"

#include "ci/limits.hpp"
#include "formats/input.hpp"
#include "formats/json_parser.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

namespace photofinish::ci {
namespace {
void read_documents(std::string_view text, const json_handler& take) {
  if (text.size() > limits::json_bytes) {
    throw bad_input(formatted("it is over the limit of {} bytes", limits::json_bytes));
  }
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) < text.size();) {
    const auto parsed = formats::parse_json(text, at, [](formats::json_value, std::size_t) {});
    if (parsed.error != nullptr) {
      throw bad_input(formatted("{}: {}", formats::place_in(text, parsed.end), parsed.error));
    }
    take(formats::json_value(parsed.tree));
    at = parsed.end;
  }
}
}  // namespace

void read_json_file(const std::string& path, const json_handler& take) {
  const formats::input file(path);
  try {
    read_documents(file.text(), take);
  } catch (const bad_input& error) {
    // A fault of the whole document has an empty path before its colon.
    const std::string_view cause = error.what();
    throw bad_input(formatted("{}{}{}", path, cause.starts_with(':') ? "" : ": ", cause));
  }
}

void read_json_text(std::string text, const json_handler& take) {
  constexpr std::size_t read_ahead = 64;  // by the parser
  const auto size = text.size();
  text.append(read_ahead, '\0');
  read_documents({text.data(), size}, take);
}
}  // namespace photofinish::ci
