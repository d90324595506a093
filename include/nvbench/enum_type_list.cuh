#pragma once

#include <nvbench/type_list.cuh>
#include <nvbench/type_strings.cuh>

#include <string>
#include <type_traits>

namespace nvbench {
/// An enumerator, integer or bool as a type, so that a type axis can hand it to a template.
template <auto Value, typename T = decltype(Value)>
struct enum_type : std::integral_constant<T, Value> {};

template <auto... Values>
using enum_type_list = type_list<enum_type<Values>...>;

template <auto Value, typename T>
struct type_strings<enum_type<Value, T>> {
  static std::string input_string() {
    return type_strings<std::integral_constant<T, Value>>::input_string();
  }
  static std::string description() { return demangle<enum_type<Value, T>>(); }
};
}  // namespace nvbench

/// Use it at global scope. Both callables turn an `Enum` into a string.
#define NVBENCH_DECLARE_ENUM_TYPE_STRINGS(Enum, input_function, description_function) \
  namespace nvbench {                                                                 \
  template <Enum Value>                                                               \
  struct type_strings<enum_type<Value, Enum>> {                                       \
    static std::string input_string() { return (input_function)(Value); }             \
    static std::string description() { return (description_function)(Value); }        \
  };                                                                                  \
  }
