#pragma once

#include <nvbench/types.cuh>

#include <string>
#include <type_traits>
#include <typeinfo>

namespace nvbench {
std::string demangle(const std::string& mangled);

template <typename T>
std::string demangle() {
  return demangle(typeid(T).name());
}

/// What a type is called on a type axis: `input_string` in tables and `-a`, `description` in lists.
template <typename T>
struct type_strings {
  static std::string input_string() { return demangle<T>(); }
  static std::string description() { return {}; }
};

template <typename T, T Value>
struct type_strings<std::integral_constant<T, Value>> {
  static std::string input_string() {
    if constexpr (std::is_enum_v<T>) {
      return std::to_string(static_cast<std::underlying_type_t<T>>(Value));
    } else {
      return std::to_string(Value);
    }
  }
  static std::string description() { return demangle<std::integral_constant<T, Value>>(); }
};
}  // namespace nvbench

/// Use it at global scope.
#define NVBENCH_DECLARE_TYPE_STRINGS(Type, InputString, Description) \
  namespace nvbench {                                                \
  template <>                                                        \
  struct type_strings<Type> {                                        \
    static std::string input_string() { return InputString; }        \
    static std::string description() { return Description; }         \
  };                                                                 \
  }

// Benchmarks declare strings for other types themselves, so this list cannot grow.
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int8_t, "I8", "int8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int16_t, "I16", "int16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int32_t, "I32", "int32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::int64_t, "I64", "int64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint8_t, "U8", "uint8_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint16_t, "U16", "uint16_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint32_t, "U32", "uint32_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::uint64_t, "U64", "uint64_t")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float32_t, "F32", "float")
NVBENCH_DECLARE_TYPE_STRINGS(nvbench::float64_t, "F64", "double")
