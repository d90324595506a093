#pragma once
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <cuda/std/iterator>
#include <type_traits>

namespace photofinish::detail {
template <typename Iterator>
using value_of = std::remove_cv_t<typename cuda::std::iterator_traits<Iterator>::value_type>;

/// A pointer for what is one in disguise, as Thrust's `device_ptr` and a vector's iterator are.
template <typename Iterator>
__host__ __device__ auto unwrapped(Iterator iterator) {
  if constexpr (!std::is_pointer_v<Iterator> && thrust::is_contiguous_iterator<Iterator>::value) {
    return thrust::raw_pointer_cast(&*iterator);
  } else {
    return iterator;
  }
}

/// Whether it points to items that can be moved as bytes.
template <typename Iterator>
inline constexpr bool is_plain_pointer = false;
template <typename T>
inline constexpr bool is_plain_pointer<T*> =
    std::is_trivially_copyable_v<T> && !std::is_volatile_v<T>;
}  // namespace photofinish::detail
