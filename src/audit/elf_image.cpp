#include "audit/elf_image.hpp"

#include <algorithm>

namespace photofinish::audit {
std::optional<elf_image> elf_image::in(std::string_view bytes) {
  const auto head = read_at<Elf64_Ehdr>(bytes, 0);
  if (!bytes.starts_with(ELFMAG) || head.e_ident[EI_CLASS] != ELFCLASS64 ||
      head.e_ident[EI_DATA] != ELFDATA2LSB || head.e_shoff == 0 || head.e_shoff > bytes.size()) {
    return std::nullopt;
  }
  const auto table = bytes.substr(head.e_shoff);
  // Numbers that the file's header has no room for are in the first section's.
  const auto first = read_at<Elf64_Shdr>(table, 0);
  const std::size_t count = head.e_shnum != 0 ? head.e_shnum : first.sh_size;
  const std::size_t names = head.e_shstrndx != SHN_XINDEX ? head.e_shstrndx : first.sh_link;
  if (count > table.size() / sizeof first || names >= count) return std::nullopt;

  elf_image image{.is_device_code = head.e_machine == EM_CUDA};
  for (std::size_t index = 0; index < count; ++index) {
    auto& section = image.sections.emplace_back();
    const auto& header = section.header = read_at<Elf64_Shdr>(table, index * sizeof first);
    if (header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL) continue;
    if (header.sh_offset > bytes.size()) return std::nullopt;
    section.bytes = bytes.substr(header.sh_offset, header.sh_size);
  }
  for (auto& section : image.sections) {
    section.name = image.string_at(names, section.header.sh_name);
  }
  return image;
}

std::string_view elf_image::bytes_of(std::string_view name) const {
  const auto found = std::ranges::find(sections, name, &elf_section::name);
  return found == sections.end() ? "" : found->bytes;
}

std::string_view elf_image::string_at(std::size_t table, std::size_t offset) const {
  if (table >= sections.size() || offset >= sections[table].bytes.size()) return "";
  const auto rest = sections[table].bytes.substr(offset);
  return rest.substr(0, rest.find('\0'));
}
}  // namespace photofinish::audit
