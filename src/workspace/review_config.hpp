#pragma once

#include "workspace/config.hpp"

#include <array>

/// The [review] table of photofinish.toml, which docs/review.md describes.
namespace photofinish::workspace {
/// The keys of [review.paths], in reading order.
inline constexpr std::array role_keys{"public",     "core",  "tuning", "bindings", "tests",
                                      "benchmarks", "build", "docs",   "generated"};

struct contract_config {
  std::string name;
  std::string question;
  std::vector<std::string> paths;
  std::vector<std::string> names;  // of the code, on a changed line
};

struct silence_config {
  std::string check;
  std::string reason;
  std::vector<std::string> paths;  // none for everywhere
  std::size_t line = 0;
};

struct review_config {
  std::map<std::string, std::vector<std::string>> paths;  // by role
  std::vector<contract_config> contracts;
  std::vector<silence_config> silences;
};

struct whole_config {
  config racing;  // it may have no suite
  review_config review;
};

/// @throws bad_input, naming the line and the cause.
whole_config parse_whole_config(std::string_view text);
}  // namespace photofinish::workspace
