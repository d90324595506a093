#include "audit/fatbin.hpp"

#include "audit/elf_image.hpp"

#include <dlfcn.h>

namespace photofinish::audit {
namespace {
constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
constexpr std::uint32_t zstd_magic = 0xFD2FB528;
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint64_t most_unpacked_bytes = 1U << 30U;

struct container_header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t body_size;
};

struct entry_header {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t body_size;
  std::uint32_t packed_size;
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint64_t name;
  std::uint64_t flags;
  std::uint64_t unknown;
  std::uint64_t unpacked_size;
};

/// Takes a header and the body that it announces from the front of `rest`.
template <typename Header>
std::optional<std::string_view> take_body(std::string_view& rest, const Header& header) {
  if (header.header_size < sizeof header || header.header_size > rest.size() ||
      header.body_size > rest.size() - header.header_size) {
    return std::nullopt;
  }
  const auto body = rest.substr(header.header_size, header.body_size);
  rest.remove_prefix(header.header_size + header.body_size);
  return body;
}

/// Loaded at run time, so that the program needs neither library to start.
template <typename Function>
Function* function_in(const char* library, const char* name) {
  void* const handle = ::dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle == nullptr ? nullptr : reinterpret_cast<Function*>(::dlsym(handle, name));
}

bool unpack(std::string_view packed, std::string& into) {
  if (read_at<std::uint32_t>(packed, 0) == zstd_magic) {
    static auto* const zstd =
        function_in<std::size_t(void*, std::size_t, const void*, std::size_t)>("libzstd.so.1",
                                                                               "ZSTD_decompress");
    return zstd != nullptr &&
           zstd(into.data(), into.size(), packed.data(), packed.size()) == into.size();
  }
  static auto* const lz4 =
      function_in<int(const char*, char*, int, int)>("liblz4.so.1", "LZ4_decompress_safe");
  return lz4 != nullptr && lz4(packed.data(), into.data(), static_cast<int>(packed.size()),
                               static_cast<int>(into.size())) == std::ssize(into);
}
}  // namespace

std::string fatbin_entry::target() const {
  return (is_ptx ? "compute_" : "sm_") + std::to_string(architecture);
}

std::optional<std::string> fatbin_entry::content() const {
  if (unpacked_size == 0) return std::string(stored);
  if (unpacked_size > most_unpacked_bytes) return std::nullopt;
  std::string unpacked(unpacked_size, '\0');
  if (!unpack(stored, unpacked)) return std::nullopt;
  return unpacked;
}

std::optional<std::vector<fatbin_entry>> fatbin_entries(std::string_view section) {
  std::vector<fatbin_entry> entries;
  while (section.find_first_not_of('\0') != std::string_view::npos) {
    section.remove_prefix(section.find_first_not_of('\0'));
    const auto container = read_at<container_header>(section, 0);
    auto rest = take_body(section, container);
    if (container.magic != fatbin_magic || !rest) return std::nullopt;
    while (!rest->empty()) {
      const auto header = read_at<entry_header>(*rest, 0);
      const auto body = take_body(*rest, header);
      if (!body) return std::nullopt;
      const bool is_packed = header.packed_size != 0;
      entries.push_back({.is_ptx = header.kind == ptx_kind,
                         .architecture = header.architecture,
                         .stored = is_packed ? body->substr(0, header.packed_size) : *body,
                         .unpacked_size = is_packed ? header.unpacked_size : 0});
    }
  }
  return entries;
}
}  // namespace photofinish::audit
