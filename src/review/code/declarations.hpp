#pragma once

#include "review/code/code.hpp"

namespace photofinish::review {
/// Something that a namespace or a class declares.
struct declaration {
  enum class sort : std::uint8_t { function, type, variable, enumerator };

  sort is = sort::function;
  std::string scope;  // "cudf::strings::"
  std::string name;
  position at = 0;  // of the name
  stretch whole;
  stretch parameters;
  stretch body;  // a function's statements, or a variable's value
  /// Neither private, nor in a namespace that is unnamed or named like `detail`.
  bool is_visible = true;

  std::string full_name() const { return scope + name; }
  bool is_function() const { return is == sort::function; }
};

/// In the order of the source. A lambda that is given a name counts as a function.
std::vector<declaration> declarations_in(const code& source);

bool looks_like_macro(const token& word);

/// Whether `__global__`, `__device__` or a macro named like them is among the tokens.
bool has_device_marker(const code& source, stretch in);

/// Where the parameter's name is, if it has one.
std::optional<position> parameter_name(const code& source, stretch parameter);
}  // namespace photofinish::review
