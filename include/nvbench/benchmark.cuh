#pragma once

#include <nvbench/axis.cuh>
#include <nvbench/benchmark_base.cuh>
#include <nvbench/type_list.cuh>
#include <nvbench/type_strings.cuh>

#include <initializer_list>
#include <string>
#include <vector>

namespace nvbench {
namespace detail {
struct type_names {
  std::string (*input_string)();
  std::string (*description)();
};

std::vector<axis> make_type_axes(std::initializer_list<std::vector<type_names>> axes);

// The cast accepts specialisations whose functions return something else convertible to a string.
template <typename T>
constexpr type_names names_of{[] { return std::string(type_strings<T>::input_string()); },
                              [] { return std::string(type_strings<T>::description()); }};

template <typename... Ts>
std::vector<type_names> names_in(type_list<Ts...> /*types*/) {
  return {names_of<Ts>...};
}

template <typename... Axes>
std::vector<axis> type_axes_of(type_list<Axes...> /*axes*/) {
  return make_type_axes({names_in(Axes{})...});
}

template <typename Generator, typename Types>
void call_with_types(state& current) {
  Generator{}(current, Types{});
}

template <typename Generator, typename... Combinations>
std::vector<benchmark_base::function> functions_for(type_list<Combinations...> /*all*/) {
  return {&call_with_types<Generator, Combinations>...};
}
}  // namespace detail

/// Calls `Generator{}(state&, type_list<Ts...>{})` for each combination of `TypeAxes`.
template <typename Generator, typename TypeAxes = type_list<>>
struct benchmark final : benchmark_base {
  benchmark()
      : benchmark_base(detail::type_axes_of(TypeAxes{}),
                       detail::functions_for<Generator>(tl::cartesian_product<TypeAxes>{})) {}
};
}  // namespace nvbench
