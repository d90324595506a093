#pragma once

#include "setup/draft.hpp"
#include "workspace/cmake_cache.hpp"

/// Telling what a project's options are for by their names.
namespace photofinish::setup {
/// As `if()` would take it.
bool is_on(const std::string& value);

/// The variables that a CMake file declares with `option`, with their defaults as written.
definitions options_declared_in(std::string_view script);

/// The settings that bring benchmarks in, among the variables that a script declares or tests.
definitions benchmark_switches_in(std::string_view script);

/// The changes to a configured project's options that would bring in its benchmarks, bring in its
/// tests, or leave out its tests, examples and documentation.
definitions switches_for_benchmarks(const workspace::cmake_cache& cache);
definitions switches_for_tests(const workspace::cmake_cache& cache);
definitions switches_against_extras(const workspace::cmake_cache& cache);
}  // namespace photofinish::setup
