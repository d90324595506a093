#pragma once

#include <elf.h>

#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

namespace photofinish::audit {
/// The value at an offset, however it is aligned; zeros if that is past the end.
template <typename T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset) {
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  }
  return value;
}

struct elf_section {
  std::string_view name;
  Elf64_Shdr header{};
  std::string_view bytes;  // none if it takes no room in the file

  bool is_loaded() const { return (header.sh_flags & SHF_ALLOC) != 0; }
};

/// A view of a 64-bit little-endian ELF file: a program, a shared library or a cubin.
struct elf_image {
  bool is_device_code = false;
  std::vector<elf_section> sections;

  /// Nothing if it is another kind of file, is damaged, or has no table of sections.
  static std::optional<elf_image> in(std::string_view bytes);

  /// Empty if there is no such section.
  std::string_view bytes_of(std::string_view name) const;

  /// From the table of strings that is the section at index `table`.
  std::string_view string_at(std::size_t table, std::size_t offset) const;
};
}  // namespace photofinish::audit
