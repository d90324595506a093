#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace photofinish::formats {
/// The bytes of a file or a pipe, followed by zeros, since the JSON parser reads several at a time.
class input {
 public:
  /// @throws bad_input, naming the file, if it cannot be read or is over the limit.
  explicit input(const std::string& path);

  /// Without a byte-order mark.
  /// @throws bad_input if it is empty or not UTF-8.
  std::string_view text() const;

 private:
  std::unique_ptr<char, std::function<void(char*)>> m_mapping;  // of a regular file
  std::string m_copy;                                           // of anything else
  std::string_view m_bytes;
};

/// "line 3, column 14"
std::string place_in(std::string_view text, std::size_t offset);

/// Text from a file, fit for a message: short, printable and in quotes.
std::string in_quotes(std::string_view text);
}  // namespace photofinish::formats
