#pragma once

#include "support/files.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tuner {
using strings = std::vector<std::string>;

inline constexpr std::size_t most_source_bytes = 16 << 20;

/// What a benchmark's comments, or the flags in their place, say of building and running it.
struct recipe {
  fs::path root;
  fs::path benchmark;  // from the root, like the header
  fs::path header;     // empty if there is none
  std::string build;
  std::string prepare;
  std::vector<std::string> inputs;
  std::optional<std::vector<std::string>> per;
  std::vector<std::string> searched;
  std::optional<std::vector<std::string>> unseen;

  bool uses(std::string_view placeholder) const;
};

/// `source` is the benchmark's text.
/// @throws bad_input
recipe read_recipe(const fs::path& root, const fs::path& benchmark, std::string_view source,
                   const std::map<std::string, std::string>& overrides);

/// Without the lines that speak to the tuner, since they change no program.
std::string without_directives(std::string_view source);
}  // namespace photofinish::tuner
