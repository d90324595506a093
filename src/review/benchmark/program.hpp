#pragma once

#include "review/code/calls.hpp"
#include "review/code/declarations.hpp"
#include "review/code/place.hpp"

#include <map>

namespace photofinish::review {
/// A function, or a lambda that has a name.
struct routine {
  stretch parameters;
  stretch body;
};

/// One benchmark source with its own headers and macros, and what its names refer to.
class program {
 public:
  /// @throws bad_input if it is past a limit.
  explicit program(std::vector<token> expanded);

  const code& tokens() const { return m_code; }
  place place_at(position at) const { return place_of(m_code[at]); }

  /// Those with a body.
  const std::vector<declaration>& functions() const { return m_functions; }
  /// Null outside any.
  const declaration* function_around(position at) const;
  const std::vector<call>& calls_of(const declaration& function) const;

  /// The calls of that name that pass a state, each with the function that makes it.
  const std::vector<std::pair<const declaration*, position>>& callers_of(
      std::string_view name) const;

  /// What the name can mean where it stands; several if overloads cannot be told apart.
  std::vector<routine> routines_named(position name,
                                      std::optional<std::size_t> arguments = {}) const;
  std::vector<routine> routines_for(const call& made) const;

  /// The latest value that the name was given before `at`, in its function or else outside any.
  std::optional<binding> binding_of(std::string_view name, position at) const;
  /// "device_vector" for a variable declared as `thrust::device_vector<T> const name`; or empty.
  std::string_view type_of(std::string_view name, position at) const;
  /// Whether one of the words is in the expression, or in the values of its variables.
  bool leads_to(stretch expression, word_list words, int depth = 0) const;
  /// The text of a literal, or of a constant that holds one.
  std::optional<std::string> string_in(stretch expression, int depth = 0) const;

  /// Whether something declares the name as an `nvbench::state`.
  bool is_state(std::string_view name) const { return m_states.contains(name); }
  bool passes_state(const call& made) const;

 private:
  code m_code;
  std::vector<declaration> m_functions;
  std::multimap<std::string_view, std::size_t> m_by_name;
  std::map<std::string_view, std::vector<binding>> m_bindings;
  mutable std::map<position, std::vector<call>> m_calls;
  mutable std::map<std::string_view, std::vector<std::pair<const declaration*, position>>>
      m_callers;
  name_set m_states{"state"};
};

/// Nothing unless a lambda starts at `opening`.
std::optional<routine> lambda_at(const code& source, position opening);
}  // namespace photofinish::review
