#pragma once

#include "review/code/code.hpp"

namespace photofinish::review {
/// A call, a kernel's launch, the construction of a variable, or `new T[n]`.
struct call {
  position at = 0;  // of the name of the function or the type
  std::string_view name;
  std::string qualifier;
  stretch arguments;
  std::optional<stretch> grid;  // what stands between <<< and >>>
  std::string_view object;      // before the . or ->, if that is a name
  bool is_member = false;
  std::string_view variable;  // that it constructs

  std::string full_name() const { return qualifier + std::string(name); }
  bool is_any(word_list names) const { return token{token_kind::name, name}.is_any(names); }
};

/// In the order of the source. Those in `__device__` lambdas are left out: the host makes none.
std::vector<call> calls_in(const code& source, stretch in);
}  // namespace photofinish::review
