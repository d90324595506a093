#include "ab/program_digests.hpp"

#include "audit/elf_image.hpp"
#include "audit/libraries.hpp"
#include "support/digest.hpp"
#include "support/mapped_file.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::both_sides;

/// Only what is loaded counts, since nvcc puts its process id in the table of symbols.
std::string digest_of_file(const fs::path& path) {
  const mapped_file file(path);
  digest whole;
  // The standard library's hash takes gigabytes in its stride. Were it to change, the worst would
  // be a refusal.
  const auto add = [&](std::string_view bytes) {
    whole.add(std::to_string(std::hash<std::string_view>{}(bytes)));
  };
  if (const auto image = audit::elf_image::in(file.bytes())) {
    for (const auto& section : image->sections) {
      if (section.is_loaded() && section.header.sh_type != SHT_NOTE) add(section.bytes);
    }
  } else {
    add(file.bytes());
  }
  return whole.text();
}

std::vector<fs::path> libraries_of(const race::entry& entered, results::side one) {
  const auto& context = entered.spec.programs[one];
  if (!context) return {};
  auto libraries = audit::libraries_loaded_by(entered.program_files[one], *context)
                       .value_or(std::vector<fs::path>{});
  for (auto& library : libraries) library = fs::weakly_canonical(library);
  return libraries;
}
}  // namespace

program_digests digests_of(const std::vector<race::entry>& entries) {
  std::map<fs::path, std::string> known;  // many suites link one large library
  const auto digest_once = [&](const fs::path& file) {
    const auto [entry, is_new] = known.try_emplace(file);
    if (is_new) entry->second = digest_of_file(file);
    return entry->second;
  };
  program_digests programs;
  for (const auto& entered : entries) {
    const results::per_side<std::vector<fs::path>> libraries{
        .base = libraries_of(entered, results::side::base),
        .target = libraries_of(entered, results::side::target)};
    for (const auto one : both_sides) {
      digest files;
      files.add(digest_once(entered.program_files[one]));
      for (const auto& library : libraries[one]) {
        if (std::ranges::count(libraries[other(one)], library) == 0) {
          files.add(digest_once(library));
        }
      }
      programs[entered.spec.name][one] = files.text();
    }
  }
  return programs;
}

std::string one_digest_of(const program_digests& programs) {
  digest all;
  for (const auto& [suite, sides] : programs) {
    for (const auto one : both_sides) all.add(sides[one]);
  }
  return all.text();
}
}  // namespace photofinish::ab
