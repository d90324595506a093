#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace photofinish::formats {
/// An `input`'s text as a stream for RapidJSON's in-situ mode. Unlike RapidJSON's own streams it
/// writes nothing back, and crosses indentation and plain text eight bytes at a time, which halves
/// the time that a file takes.
class json_stream {
 public:
  using Ch = char;

  explicit json_stream(const char* start) : m_start(start), m_next(start) {}

  char Peek() const { return *m_next; }
  char Take() { return *m_next++; }
  std::size_t Tell() const { return static_cast<std::size_t>(m_next - m_start); }

  /// Called after the opening quote of a string, and after a number.
  char* PutBegin() {
    const char* const start = m_next;
    if (start[-1] == '"')
      m_next = first_marked(start, [](auto word) { return special_characters(word); });
    m_plain = {start, m_next};
    m_rest.clear();
    return nullptr;
  }
  void Put(char c) { m_rest.push_back(c); }
  std::size_t PutEnd(char* /*start*/) { return m_plain.size() + m_rest.size(); }

  void skip_whitespace() {
    const char* at = m_next;
    if (*at == ' ') ++at;  // after a colon
    while (*at <= ' ' && (*at == '\n' || *at == ' ' || *at == '\r' || *at == '\t')) {
      at = first_marked(at + 1, [](std::uint64_t word) { return word ^ repeated(' '); });
    }
    m_next = at;
  }

  /// The last string up to its first escape, and from there on, decoded.
  std::string_view plain_part() const { return m_plain; }
  std::string_view escaped_part() const { return {m_rest.data(), m_rest.size() - 1}; }
  std::string_view last(std::size_t size) const { return {m_next - size, size}; }

 private:
  static constexpr std::uint64_t repeated(std::uint8_t byte) { return byte * 0x0101010101010101U; }

  /// The first byte that is not zero marks the first quote, backslash or control character.
  static std::uint64_t special_characters(std::uint64_t word) {
    const auto below = [](std::uint64_t bytes, std::uint8_t bound) {
      return (bytes - repeated(bound)) & ~bytes & repeated(0x80);
    };
    return below(word ^ repeated('"'), 1) | below(word ^ repeated('\\'), 1) | below(word, ' ');
  }

  /// The zeros after the text stop this.
  static const char* first_marked(const char* at, auto marks_of) {
    static_assert(std::endian::native == std::endian::little);
    for (;; at += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof word);
      if (const std::uint64_t marks = marks_of(word)) return at + std::countr_zero(marks) / 8;
    }
  }

  const char* m_start;
  const char* m_next;
  std::string_view m_plain;
  std::vector<char> m_rest;  // ends in the zero that RapidJSON adds
};
}  // namespace photofinish::formats
