#include "tuner/variants/recipe.hpp"

#include "audit/command_line.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tune/source_text.hpp"
#include "workspace/paths.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
const strings known_directives{"BUILD",  "PREPARE", "HEADER", "INPUTS",  "PER",  "SEARCH",
                               "UNSEEN", "RANGE",   "VALUES", "REQUIRE", "ENTRY"};

std::map<std::string, std::string> directives_in(std::string_view source, const fs::path& file) {
  std::map<std::string, std::string> found;
  const auto lines = tune::lines_of(source, file);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const auto directive = tune::directive_in(lines[index]);
    if (!directive || directive->follows_code) continue;
    // Other tools have such comments too, so only a near miss is taken for a mistake.
    const auto complaint = not_among("comment", directive->name, known_directives);
    if (std::ranges::count(known_directives, directive->name) == 0 &&
        contains_any(complaint, {"Did you mean"})) {
      tune::fail_at(file, index, complaint);
    }
    auto& joined = found[std::string(directive->name)];
    joined.append(joined.empty() ? "" : " ").append(directive->text);
  }
  return found;
}

strings words_in(std::string_view text) {
  auto words = audit::shell_words(text);
  std::erase(words, "");
  return words;
}

std::string usual_build(const fs::path& benchmark, std::string_view source) {
  const auto mentions = [&](const char* text) { return source.find(text) != source.npos; };
  const bool has_kernels = benchmark.extension() == ".cu";
  const bool uses_harness = mentions("nvbench/") || mentions("NVBENCH_");
  std::string build = has_kernels || uses_harness ? "nvcc" : "c++";
  if (has_kernels) build += " -arch=sm_{sm} --extended-lambda --expt-relaxed-constexpr";
  build += " -O3 -std=c++20 -I. -Iinclude {defines} {benchmark} -o {executable}";
  if (uses_harness) {
    build += " -I{prefix}/include -L{prefix}/lib -L{prefix}/lib64 -lnvbench_main -lnvbench";
  } else if (mentions("benchmark/benchmark.h")) {
    build += " -lbenchmark_main -lbenchmark -lpthread";
  }
  return build;
}

fs::path from_root(const fs::path& root, const fs::path& file, const char* what) {
  if (!fs::is_regular_file(file)) {
    throw bad_input(formatted("the {} {} is not a file", what, file.string()));
  }
  if (!workspace::lies_within(root, file)) {
    throw bad_input(formatted("the {} {} is outside {}", what, file.string(), root.string()));
  }
  return fs::canonical(file).lexically_relative(fs::canonical(root));
}
}  // namespace

bool recipe::uses(std::string_view placeholder) const {
  return (build + " " + prepare).find(formatted("{{{}}}", placeholder)) != std::string::npos;
}

recipe read_recipe(const fs::path& root, const fs::path& benchmark, std::string_view source,
                   const std::map<std::string, std::string>& overrides) {
  auto said = directives_in(tune::with_plain_spaces(source), benchmark);
  for (const auto& [name, text] : overrides) said[name] = trimmed(text);
  recipe read{.root = root,
              .benchmark = from_root(root, benchmark, "benchmark"),
              .build = said["BUILD"],
              .prepare = said["PREPARE"],
              .inputs = words_in(said["INPUTS"]),
              .searched = words_in(said["SEARCH"])};
  if (read.build.empty()) read.build = usual_build(benchmark, source);
  for (const char* needed : {"{defines}", "{executable}"}) {
    if (read.build.find(needed) == std::string::npos) {
      throw bad_input(formatted("the build command lacks {}: {}", needed, read.build));
    }
  }
  if (const auto& header = said["HEADER"]; !header.empty()) {
    read.header = from_root(root, root / header, "tuning header");
  }
  if (said.contains("PER")) {
    std::ranges::replace(said["PER"], ',', ' ');
    read.per = words_in(said["PER"]);
  }
  if (said.contains("UNSEEN")) read.unseen = words_in(said["UNSEEN"]);
  return read;
}

std::string without_directives(std::string_view source) {
  std::string code;
  for (const auto line : tune::lines_of(source, "the benchmark")) {
    const auto directive = tune::directive_in(line);
    if (!directive || directive->follows_code) code.append(line).push_back('\n');
  }
  return code;
}
}  // namespace photofinish::tuner
