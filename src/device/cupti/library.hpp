#pragma once

#include <cupti_result.h>

namespace photofinish::device::cupti {
/// @throws unavailable
void* address_of(const char* function);

/// @throws std::runtime_error naming the function and the cause.
void check(CUptiResult result, const char* function);
}  // namespace photofinish::device::cupti

/// That CUPTI function, from the library that is loaded at run time.
#define PHOTOFINISH_CUPTI(function) \
  reinterpret_cast<decltype(&function)>(::photofinish::device::cupti::address_of(#function))

#define PHOTOFINISH_CUPTI_CALL(function, ...) \
  ::photofinish::device::cupti::check(PHOTOFINISH_CUPTI(function)(__VA_ARGS__), #function)
