#include "audit/build_settings.hpp"
#include "audit/elf_image.hpp"
#include "audit/fatbin.hpp"
#include "audit/libraries.hpp"
#include "audit/machine_code.hpp"

#include <gmock/gmock.h>

#include <random>

namespace photofinish::audit {
namespace {
using testing::UnorderedElementsAre;

class edited_program : public testing::Test {
 protected:
  void TearDown() override { fs::remove(m_copy); }

  bool is_same_after_flipping(std::size_t offset) const {
    auto edited = m_bytes;
    edited[offset] ^= 0x10;
    write_file(m_copy, edited);
    return code_comparer({}).same(m_original, m_copy);
  }

  std::size_t some_offset_in(const char* name) {
    const auto section = elf_image::in(m_bytes).value_or(elf_image{}).bytes_of(name);
    return section.data() - m_bytes.data() + m_random() % section.size();
  }

  fs::path m_original = "/bin/true";
  std::string m_bytes = read_file(m_original, 64 << 20);
  fs::path m_copy = testing::TempDir() + "audit-" + std::to_string(::getpid());
  std::mt19937_64 m_random{1};
};

TEST_F(edited_program, differs_wherever_code_or_a_constant_does) {
  for (int trial = 0; trial < 100; ++trial) {
    const auto offset = some_offset_in(trial % 2 == 0 ? ".text" : ".rodata");
    EXPECT_FALSE(is_same_after_flipping(offset)) << offset;
  }
}

TEST_F(edited_program, is_the_same_under_another_build_id) {
  EXPECT_TRUE(is_same_after_flipping(some_offset_in(".note.gnu.build-id")));
}

TEST_F(edited_program, is_never_read_outside_its_bytes) {
  const auto table = read_at<Elf64_Ehdr>(m_bytes, 0).e_shoff;
  for (int trial = 0; trial < 300; ++trial) {
    auto damaged = m_bytes;
    damaged[m_random() % sizeof(Elf64_Ehdr)] ^= static_cast<char>(trial % 3 == 0 ? m_random() : 0);
    for (int flip = 0; flip < 8; ++flip) {
      damaged[table + m_random() % (damaged.size() - table)] = static_cast<char>(m_random());
    }
    for (const auto& section : elf_image::in(damaged).value_or(elf_image{}).sections) {
      if (section.bytes.empty()) continue;
      EXPECT_GE(section.bytes.data(), damaged.data());
      EXPECT_LE(section.bytes.data() + section.bytes.size(), damaged.data() + damaged.size());
    }
    write_file(m_copy, damaged);
    EXPECT_EQ(code_comparer({}).same(m_original, m_copy),
              code_comparer({}).same(m_copy, m_original));
  }
}

TEST(fatbin, of_another_format_has_no_entries) {
  EXPECT_FALSE(fatbin_entries("not a fat binary at all"));
  EXPECT_FALSE(
      fatbin_entries(std::string_view("\x50\xed\x55\xba\1\0\x10\0\xff\0\0\0\0\0\0\0", 16)));
}

TEST(library_name, drops_the_version) {
  EXPECT_EQ(library_name("/lib/libcudf.so.25.10"), "libcudf.so");
  EXPECT_EQ(library_name("libcudf.so"), "libcudf.so");
  EXPECT_EQ(library_name("libcudf.so.debug"), "");
  EXPECT_EQ(library_name("notes.sort"), "");
}

TEST(flags, are_those_that_bear_on_the_code) {
  const built_side side{.build = "/a b/build", .sources = {"/a b"}, .commits = {"0123abcdef"}};
  EXPECT_THAT(side.flags_in(R"(ccache nvcc -O3 -O1 -g -Wall -I"/a b/include" -isystem /opt/x )"
                            R"(-Xcompiler=-fPIC,-Wextra -gencode arch=compute_90,code=sm_90 )"
                            R"(-DLIB_VERSION=\"1.2\" -DAT=0123abc -DKERNEL_VERSION=2 -D TILE=8 )"
                            R"("-DDATA=/a b/data" -MD -MF x.d -o x.o -c x.cu)"),
              UnorderedElementsAre("-O1", "-fPIC", "-gencode=arch=compute_90,code=sm_90",
                                   "-DKERNEL_VERSION=2", "-DTILE=8", "-DDATA={source}/data"));
}
}  // namespace
}  // namespace photofinish::audit
