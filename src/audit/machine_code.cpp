#include "audit/machine_code.hpp"

#include "audit/elf_image.hpp"
#include "audit/fatbin.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace photofinish::audit {
namespace {
using std::string_view;

// In the names of what is local to a file, nvcc follows each of these with a hash of its path.
constexpr std::array<string_view, 3> hash_markers{"_GLOBAL__N__", "_INTERNAL_", "_cu_"};
constexpr std::size_t hash_digits = 8;

bool has_hash_at(string_view text, std::size_t at) {
  const auto digits = text.substr(at, hash_digits);
  const auto is_before = [&](string_view marker) { return text.substr(0, at).ends_with(marker); };
  return digits.size() == hash_digits &&
         digits.find_first_not_of("0123456789abcdef") == string_view::npos &&
         std::ranges::any_of(hash_markers, is_before);
}

std::string without_hashes(string_view name) {
  std::string plain(name);
  for (const auto marker : hash_markers) {
    for (auto at = name.find(marker); at != string_view::npos; at = name.find(marker, at + 1)) {
      const auto hash = at + marker.size();
      if (has_hash_at(name, hash)) plain.replace(hash, hash_digits, hash_digits, '0');
    }
  }
  return plain;
}

std::size_t first_difference(string_view first, string_view second, std::size_t from) {
  constexpr std::size_t stride = 256;
  while (from + stride <= first.size() && first.compare(from, stride, second, from, stride) == 0) {
    from += stride;
  }
  while (from < first.size() && first[from] == second[from]) ++from;
  return from;
}

/// PTX names its source files when it has line information.
std::string ptx_instructions(string_view text) {
  std::string kept;
  for (const auto& line : split(text.substr(0, text.find(".section\t.debug")), '\n')) {
    const auto code = trimmed(string_view(line).substr(0, line.find('\0')));
    if (code.starts_with(".file") || code.starts_with(".loc\t") || code.starts_with(".loc ")) {
      continue;
    }
    (kept += code) += '\n';
  }
  return kept;
}

bool is_compared_by_bytes(const elf_image& image, const elf_section& section) {
  const auto type = section.header.sh_type;
  const auto name = section.name;
  if (type == SHT_NOTE || type == SHT_STRTAB || type == SHT_RELA) return false;
  if (image.is_device_code) return type != SHT_SYMTAB && name.find("debug") == string_view::npos;
  // The rest serve the loader and the unwinder, and follow from what is compared.
  return section.is_loaded() && type != SHT_DYNAMIC && type != SHT_DYNSYM && type != SHT_HASH &&
         type != SHT_GNU_HASH && !name.starts_with(".gnu.version") &&
         !name.starts_with(".eh_frame") && name != ".interp" && name != ".sframe";
}

bool holds_fatbins(const elf_section& section) {
  return section.name == ".nv_fatbin" || section.name == "__nv_relfatbin";
}

/// One file, with each address as a section and an offset, since whole sections move.
struct layout {
  using place = std::pair<std::string, std::uint64_t>;
  using link = std::tuple<place, std::uint32_t, std::string, place>;

  explicit layout(const elf_image& of) : image(&of) {
    for (const auto& section : of.sections) {
      if (is_compared_by_bytes(of, section)) compared.push_back(&section);
      if (section.header.sh_type == SHT_RELA) add_relocations(section);
      if (section.header.sh_type == SHT_DYNSYM) add_exports(section);
    }
    std::ranges::sort(links);
    std::ranges::sort(relocated);
  }

  place locate(std::uint64_t address) const {
    if (image->is_device_code) return {"", address};
    const elf_section* last = nullptr;
    for (const auto& section : image->sections) {
      const bool is_mapped = section.is_loaded() && (section.header.sh_flags & SHF_TLS) == 0;
      if (is_mapped && section.header.sh_addr <= address) last = &section;
    }
    if (last == nullptr) return {"", address};
    // Compressed, the same device code may take a few bytes more.
    return {std::string(last->name), holds_fatbins(*last) ? 0 : address - last->header.sh_addr};
  }

  void add_relocations(const elf_section& table) {
    const bool is_applied = image->is_device_code || table.is_loaded();
    if (!is_applied || table.name.find("debug") != string_view::npos) return;
    const auto& symbols = image->sections[table.header.sh_link % image->sections.size()];
    for (std::size_t at = 0; at < table.bytes.size(); at += sizeof(Elf64_Rela)) {
      const auto entry = read_at<Elf64_Rela>(table.bytes, at);
      const auto index = ELF64_R_SYM(entry.r_info);
      const auto symbol = read_at<Elf64_Sym>(symbols.bytes, index * sizeof(Elf64_Sym));
      links.emplace_back(locate(entry.r_offset), ELF64_R_TYPE(entry.r_info),
                         without_hashes(image->string_at(symbols.header.sh_link, symbol.st_name)),
                         index == 0 ? locate(entry.r_addend) : place{"", entry.r_addend});
      if (!image->is_device_code) relocated.push_back(entry.r_offset);
    }
  }

  void add_exports(const elf_section& table) {
    for (std::size_t at = 0; at < table.bytes.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = read_at<Elf64_Sym>(table.bytes, at);
      links.emplace_back(locate(symbol.st_value), 0,
                         without_hashes(image->string_at(table.header.sh_link, symbol.st_name)),
                         place{});
    }
  }

  std::uint64_t distance_to_data(const elf_section& from) const {
    const auto data = std::ranges::find(image->sections, ".data", &elf_section::name);
    return data == image->sections.end() ? 0 : data->header.sh_addr - from.header.sh_addr;
  }

  const elf_image* image;
  std::vector<const elf_section*> compared;
  std::vector<link> links;
  std::vector<std::uint64_t> relocated;  // the addresses of words that the loader overwrites
};

struct matcher {
  const counterparts* paths;

  /// Where a difference in text ends, if it is one to overlook; else 0.
  std::size_t past_neutral_text(string_view first, string_view second, std::size_t at) const {
    for (const auto& [one, other] : *paths) {
      const auto shared = first_difference(one, other, 0);
      if (shared <= at && first.substr(at - shared).starts_with(one) &&
          second.substr(at - shared).starts_with(other)) {
        return at - shared + one.size();
      }
    }
    for (auto start = at - std::min(at, hash_digits - 1); start <= at; ++start) {
      if (has_hash_at(first, start) && has_hash_at(second, start)) return start + hash_digits;
    }
    return 0;
  }

  /// `past_address` does for addresses what `past_neutral_text` does for text.
  bool same_bytes(string_view first, string_view second, const auto& past_address) const {
    if (first.size() != second.size()) return false;
    for (auto at = first_difference(first, second, 0); at < first.size();) {
      const std::size_t end = std::max(past_neutral_text(first, second, at), past_address(at));
      if (end <= at) return false;
      at = first_difference(first, second, end);
    }
    return true;
  }

  bool same_entry(const fatbin_entry& first, const fatbin_entry& second) const {
    if (first.target() != second.target()) return false;
    if (first.stored == second.stored) return true;
    const auto one = first.content();
    const auto other = second.content();
    if (!one || !other) return false;
    if (!first.is_ptx) return same_file(*one, *other);
    return same_bytes(ptx_instructions(*one), ptx_instructions(*other),
                      [](std::size_t) { return std::size_t{0}; });
  }

  bool same_fatbins(string_view first, string_view second) const {
    if (first == second) return true;
    const auto ones = fatbin_entries(first);
    const auto others = fatbin_entries(second);
    return ones && others &&
           std::ranges::equal(*ones, *others, [&](auto& a, auto& b) { return same_entry(a, b); });
  }

  bool same_section(const layout& first, const elf_section& one, const layout& second,
                    const elf_section& other) const {
    if (without_hashes(one.name) != without_hashes(other.name)) return false;
    if (holds_fatbins(one)) return same_fatbins(one.bytes, other.bytes);
    const auto past_address = [&](std::size_t at) -> std::size_t {
      // A catch clause names its type by the distance to it.
      if (const auto word = at / 4 * 4; one.name == ".gcc_except_table") {
        const std::uint32_t moved = first.distance_to_data(one) - second.distance_to_data(other);
        const auto change =
            read_at<std::uint32_t>(one.bytes, word) - read_at<std::uint32_t>(other.bytes, word);
        return change == moved ? word + 4 : 0;
      }
      const auto word = at / 8 * 8;
      const bool is_loaders =
          (word == 0 && one.name.starts_with(".got")) ||
          std::ranges::binary_search(first.relocated, one.header.sh_addr + word);
      return is_loaders ? word + 8 : 0;
    };
    return one.header.sh_size == other.header.sh_size &&
           same_bytes(one.bytes, other.bytes, past_address);
  }

  bool same_file(string_view first_bytes, string_view second_bytes) const {
    const auto first_image = elf_image::in(first_bytes);
    const auto second_image = elf_image::in(second_bytes);
    if (!first_image || !second_image) return false;
    if (first_bytes == second_bytes) return true;
    // Most changes show here, before anything is read.
    if (first_image->bytes_of(".text").size() != second_image->bytes_of(".text").size()) {
      return false;
    }
    const layout first(*first_image);
    const layout second(*second_image);
    return first.links == second.links &&
           std::ranges::equal(first.compared, second.compared, [&](auto* one, auto* other) {
             return same_section(first, *one, second, *other);
           });
  }
};
}  // namespace

code_comparer::code_comparer(counterparts paths) : m_paths(std::move(paths)) {
  std::erase_if(m_paths, [](const auto& pair) { return pair.first.size() != pair.second.size(); });
}

bool code_comparer::same(const fs::path& first, const fs::path& second) {
  const auto [answer, is_new] = m_answers.try_emplace({first, second});
  if (!is_new) return answer->second;
  std::error_code missing;
  return answer->second =
             fs::equivalent(first, second, missing) ||
             matcher{&m_paths}.same_file(mapped_file(first).bytes(), mapped_file(second).bytes());
}
}  // namespace photofinish::audit
