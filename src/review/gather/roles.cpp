#include "review/gather/roles.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
/// `path` has a slash in front, and `words` is its file's name as "_word_word_".
role role_of_code(const std::string& path, const std::string& words) {
  if (contains_any(path, {"/python/", "/bindings/", "/java/", "/cli/"}) || is_python(path) ||
      words == "_main_") {
    return role::bindings;
  }
  if (is_header(path) && (contains_any(path, {"/tuning/", "/tunings/"}) ||
                          contains_any(words, {"_tuning_", "_tunings_"}))) {
    return role::tuning;
  }
  if (!is_header(path) || contains_any(path, {"detail", "/internal/", "/impl/", "/_", "/src/"})) {
    return role::core;
  }
  // CUB and Thrust keep their headers in a folder named like the project: cub/cub/.
  const auto parts = split(path, '/');
  const bool is_installed =
      contains_any(path, {"/include/"}) || (parts.size() > 3 && parts[1] == parts[2]);
  return is_installed && !contains_any(path, {"/dispatch/", "/agent/", "/specializations/"})
             ? role::public_header
             : role::core;
}
}  // namespace

role role_by_path(const std::string& typed_path) {
  const auto path = "/" + lower_case(typed_path);
  const auto name = file_name_of(path);
  auto words = "_" + name.substr(0, name.find('.', 1)) + "_";
  std::ranges::replace(words, '-', '_');

  if (contains_any(path,
                   {"/generated/", ".generated.", "_generated.", ".pb.", "_pb2.", "-lock."}) ||
      ends_with_any(name, {".lock", ".min.js"})) {
    return role::generated;
  }
  if (starts_with_any(path, {"/ci/", "/.ci/", "/.github/workflows/", "/.github/actions/", "/conda/",
                             "/.devcontainer/", "/scripts/"}) ||
      contains_any(path, {"/cmake/", "requirements"}) ||
      starts_with_any(name,
                      {"cmake", "makefile", "dockerfile", "build.", "meson", "setup.", "."}) ||
      ends_with_any(name, {".cmake", ".cmake.in", ".bazel", ".bzl", ".mk", ".toml", "pom.xml",
                           "dependencies.yaml", "action.yml"})) {
    if (!is_cpp(path) && !name.ends_with(".md")) return role::build;
  }
  if (ends_with_any(name, {".md", ".rst", ".ipynb"}) ||
      starts_with_any(name, {"license", "readme"}) ||
      contains_any(path, {"/docs/", "/doc/", "/doxygen/"})) {
    return role::docs;
  }
  // An installed header is the product, even that of a library for tests or benchmarks.
  const bool is_installed = contains_any(path, {"/include/"});
  if (contains_any(path, {"/benchmarks/", "/benchmark/", "/bench/", "/benches/", "/perf/"}) ||
      (!is_installed && (words.starts_with("_bench_") || words.ends_with("_bench_")))) {
    return role::benchmarks;
  }
  if (contains_any(path, {"/test/", "/tests/", "/testing/"}) ||
      (!is_installed && contains_any(words, {"_test_", "_tests_", "_conftest_"}))) {
    return role::tests;
  }
  return role_of_code(path, words);
}

role role_by_content(const source& file, role guess) {
  constexpr int opening_lines = 20;
  for (const auto& one : file.lexed.comments) {
    if (one.line > opening_lines) break;
    if (guess != role::tuning && contains_any(one.text, {"@generated", "DO NOT EDIT"})) {
      return role::generated;
    }
  }
  if (!is_product(guess)) return guess;
  // A header about tuning that holds no values.
  if (guess == role::tuning && !file.declarations.empty() &&
      !file.tokens.find(file.tokens.all(), {"constexpr", "static", "enum", "using"}))
    return role::core;
  if (file.tokens.find(file.tokens.all(), {"NVBENCH_BENCH", "NVBENCH_BENCH_TYPES"})) {
    return role::benchmarks;
  }
  for (const auto& one : file.declarations) {
    if (one.name == "TEST" || one.name == "TEST_F" || one.name == "TEST_CASE") return role::tests;
  }
  return guess;
}
}  // namespace photofinish::review
