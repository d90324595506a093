#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace nvbench {
template <typename... Ts>
struct type_list {};

template <typename T>
struct wrapped_type {
  using type = T;
};

namespace tl {
namespace detail {
template <typename List>
struct unpacked;
template <typename... Ts>
struct unpacked<type_list<Ts...>> {
  using size = std::integral_constant<std::size_t, sizeof...(Ts)>;
  template <std::size_t Index>
  using at = std::tuple_element_t<Index, std::tuple<Ts...>>;
  template <typename T>
  using with_first = type_list<T, Ts...>;

  template <typename Function>
  static void visit([[maybe_unused]] Function& function) {
    (static_cast<void>(function(wrapped_type<Ts>{})), ...);
  }
};

template <typename... Lists>
struct joined {
  using type = type_list<>;
};
template <typename... Ts>
struct joined<type_list<Ts...>> {
  using type = type_list<Ts...>;
};
template <typename... Ts, typename... Us, typename... Rest>
struct joined<type_list<Ts...>, type_list<Us...>, Rest...>
    : joined<type_list<Ts..., Us...>, Rest...> {};

template <typename T, typename Lists>
struct prepended;
template <typename T, typename... Lists>
struct prepended<T, type_list<Lists...>> {
  using type = type_list<typename unpacked<Lists>::template with_first<T>...>;
};

template <typename Lists>
struct product {
  using type = type_list<type_list<>>;
};
template <typename... Ts, typename... Rest>
struct product<type_list<type_list<Ts...>, Rest...>>
    : joined<typename prepended<Ts, typename product<type_list<Rest...>>::type>::type...> {};
}  // namespace detail

/// A std::integral_constant.
template <typename List>
using size = typename detail::unpacked<List>::size;

template <std::size_t Index, typename List>
using get = typename detail::unpacked<List>::template at<Index>;

template <typename First, typename Second>
using concat = typename detail::joined<First, Second>::type;

/// Puts `T` in front of each list in `Lists`.
template <typename T, typename Lists>
using prepend_each = typename detail::prepended<T, Lists>::type;

/// Every way to pick one type from each list; the last list varies fastest.
template <typename Lists>
using cartesian_product = typename detail::product<Lists>::type;

/// Calls `function(wrapped_type<T>{})` for each type, in order.
template <typename List, typename Function>
void foreach (Function&& function) {
  detail::unpacked<List>::visit(function);
}
}  // namespace tl
}  // namespace nvbench
