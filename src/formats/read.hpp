#pragma once

#include "results/result_file.hpp"
#include "support/files.hpp"

#include <string>
#include <variant>

/// Reads the result files of every tool that we know, telling them apart by their content.
namespace photofinish::formats {
/// A `photofinish.comparison` document: sound JSON within the limits, with nothing around it.
struct saved_comparison {
  std::string json;
};

/// Raw samples go into each state's `rounds`. They cost time and memory, and only plots need them.
enum class samples { leave, load };

/// Safe to call from several threads at once.
/// @throws bad_input naming the file, the place and the cause.
std::variant<results::result_file, saved_comparison> read(const fs::path& path, samples wanted);
}  // namespace photofinish::formats
