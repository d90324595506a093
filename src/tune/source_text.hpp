#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What benchmarks' sources, tuning headers and templates are all read with.
namespace photofinish::tune {
bool is_identifier(std::string_view text);

/// Lines pasted from a web page have no-break spaces, which a compiler accepts in a comment.
std::string with_plain_spaces(std::string_view source);

/// Views into `text`, without a byte-order mark or their endings, which are LF, CRLF or CR.
/// @throws bad_input if it is UTF-16.
std::vector<std::string_view> lines_of(std::string_view text, const std::string& file_name);

/// A comment `// %NAME% text`.
struct directive {
  std::string_view name;
  std::string_view text;  // trimmed
  bool follows_code = false;
};
std::optional<directive> directive_in(std::string_view line);

/// The text of the line's directive, if it has that name.
std::optional<std::string_view> directive_in(std::string_view line, std::string_view name);

/// Throws bad_input: "bench.cu:12: <cause>". `index` counts from 0.
[[noreturn]] void fail_at(const std::string& file_name, std::size_t index,
                          const std::string& cause);

/// Text cut at its `@name@`s, which hold no spaces. `@@` is one `@`.
struct text_with_placeholders {
  explicit text_with_placeholders(std::string_view text);

  /// With `values[i]` in place of `placeholders[i]`.
  std::string filled(const std::vector<std::string>& values) const;

  std::vector<std::string> placeholders;
  std::vector<std::string> literals;  // before each placeholder, and after the last
};
}  // namespace photofinish::tune
