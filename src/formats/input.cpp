#include "formats/input.hpp"

#include "formats/limits.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <rapidjson/encodings.h>
#include <rapidjson/stream.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace photofinish::formats {
namespace {
constexpr std::size_t padding = 64;

/// Reads `padding` bytes.
bool is_ascii(const char* start) {
  std::array<std::uint64_t, padding / sizeof(std::uint64_t)> words{};
  std::memcpy(words.data(), start, padding);
  std::uint64_t bits = 0;
  for (const auto word : words) bits |= word;
  return (bits & 0x8080808080808080U) == 0;
}

void require_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto block_end = std::min(at + padding, text.size());
    if (is_ascii(&text[at])) at = block_end;
    while (at < block_end) {
      rapidjson::StringStream character(&text[at]);
      unsigned code = 0;
      if (!rapidjson::UTF8<>::Decode(character, &code)) {
        throw bad_input(formatted("{}: byte 0x{:02X} is not UTF-8; save the file as UTF-8",
                                  place_in(text, at), static_cast<unsigned char>(text[at])));
      }
      at += character.Tell();
    }
  }
}
}  // namespace

input::input(const std::string& path) {
  // Not by opening it: a named pipe gives its content only once.
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    const descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto size = static_cast<std::size_t>(::fstat(file.get(), &status) ? 0 : status.st_size);
    if (size > limits::bytes) {
      throw bad_input(formatted("{} is over the limit of {} bytes", path, limits::bytes));
    }
    // The file goes over the start of a longer run of zeros.
    void* zeros = ::mmap(nullptr, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED) throw_errno("cannot read " + path);
    m_mapping = {static_cast<char*>(zeros), [size](char* at) { ::munmap(at, size + padding); }};
    if (::mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file.get(), 0) != MAP_FAILED) {
      m_bytes = {m_mapping.get(), size};
      return;
    }
  }
  m_copy = read_file(path, limits::bytes);
  m_copy.append(padding, '\0');
  m_bytes = {m_copy.data(), m_copy.size() - padding};
}

std::string_view input::text() const {
  auto text = m_bytes;
  const bool has_wide_letter = text.size() > 1 && (text[0] == 0) != (text[1] == 0);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || has_wide_letter) {
    throw bad_input("the file is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\x1F\x8B") || text.starts_with("PK\x03\x04")) {
    throw bad_input("the file is an archive or a workbook; unpack it, or save it as CSV");
  }
  text = without_byte_order_mark(text);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw bad_input("the file is empty");
  }
  require_utf8(text);
  return text;
}

std::string place_in(std::string_view text, std::size_t offset) {
  const auto before = text.substr(0, offset);
  return formatted("line {}, column {}", std::ranges::count(before, '\n') + 1,
                   character_count(before.substr(before.rfind('\n') + 1)) + 1);
}

std::string in_quotes(std::string_view text) { return "'" + printable(shortened(text, 60)) + "'"; }
}  // namespace photofinish::formats
