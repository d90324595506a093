#include "tuner/variants/toolchain.hpp"

#include "dispatch/batch.hpp"
#include "support/digest.hpp"
#include "support/mapped_file.hpp"
#include "support/pattern.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "tuner/variants/sources.hpp"
#include "workspace/placeholders.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
/// Those that the commands name, then those that nvcc, CMake or Make would take.
strings compilers_among(strings words) {
  const auto is_compiler = whole_name_matcher(
      "([a-z0-9_-]+-)?(nvcc|nvc\\+\\+|hipcc|cc|c\\+\\+|gcc|g\\+\\+|clang|clang\\+\\+|rustc|"
      "gfortran)"
      "(-[0-9.]+)?");
  std::erase_if(words, [&](const auto& word) { return !is_compiler(fs::path(word).filename()); });
  const bool names_none = words.empty();
  for (const char* variable : {"CUDACXX", "NVCC_CCBIN", "CXX", "CC"}) {
    if (auto set = environment_variable(variable); !set.empty()) words.push_back(std::move(set));
  }
  if (names_none) words.emplace_back("nvcc");
  words.emplace_back("c++");
  return words;
}

void add_without_paths(digest& all, const strings& parts) {
  for (const auto& part : parts) {
    if (part.find('/') == std::string::npos) all.add(part);
  }
}

/// nvcc's answer has a line "Cuda compilation tools, release 12.8, V12.8.93".
std::string name_in(const strings& lines) {
  for (const auto& line : lines) {
    if (line.starts_with("Cuda compilation tools"))
      return "CUDA " + line.substr(line.rfind('V') + 1);
  }
  return lines.empty() ? "" : lines.front();
}
}  // namespace

toolchain toolchain_of(const recipe& how) {
  toolchain found{.prefix = dispatch::own_program().parent_path().parent_path()};
  auto words = command_words(how);
  digest files;
  for (auto& word : words) {
    word = workspace::expand(word, {{"source", {how.root}}, {"prefix", {found.prefix}}});
    const auto path = (how.root / word).lexically_normal();
    if (path == how.root / how.benchmark || path == how.root / how.header) continue;
    files.add(mapped_file(path).bytes());
  }
  // It is as likely to be named by -L and -l.
  if (how.uses("prefix")) files.add(mapped_file(found.prefix / "lib/libnvbench.a").bytes());
  found.files_digest = files.text();

  digest all;
  strings asked;
  for (const auto& compiler : compilers_among(words)) {
    if (std::ranges::count(asked, compiler) > 0) continue;
    asked.push_back(compiler);
    const auto said = run_and_capture({.arguments = {compiler, "--version"},
                                       .directory = how.root,
                                       .environment = {{"LC_ALL", "C"}}});
    add_without_paths(all, split(said.output, ' '));
    const auto name = name_in(split(said.output, '\n'));
    if (found.name.empty() || (name.starts_with("CUDA") && !found.name.starts_with("CUDA"))) {
      found.name = name;
    }
  }
  for (const char* variable :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CUDAFLAGS", "CXXFLAGS", "CFLAGS"}) {
    add_without_paths(all, split(environment_variable(variable), ' '));
  }
  found.digest = all.text();
  return found;
}
}  // namespace photofinish::tuner
