#pragma once

#include <nvbench/type_list.cuh>

namespace nvbench {
struct state;
}

#define NVBENCH_DETAIL_PASTE(first, second) first##second
#define NVBENCH_DETAIL_JOIN(first, second) NVBENCH_DETAIL_PASTE(first, second)
#define NVBENCH_UNIQUE_IDENTIFIER(prefix) NVBENCH_DETAIL_JOIN(prefix##_line_, __LINE__)

// A struct named `name` that forwards to `function`. The call is unqualified, so `function` may be
// a template or an overload set.
#define NVBENCH_DEFINE_CALLABLE(function, name)                                \
  struct name {                                                                \
    void operator()(::nvbench::state& nvbench_state, ::nvbench::type_list<>) { \
      function(nvbench_state);                                                 \
    }                                                                          \
  }

#define NVBENCH_DEFINE_CALLABLE_TEMPLATE(function, name)                                      \
  struct name {                                                                               \
    template <typename... NVBenchTypes>                                                       \
    void operator()(::nvbench::state& nvbench_state, ::nvbench::type_list<NVBenchTypes...>) { \
      function(nvbench_state, ::nvbench::type_list<NVBenchTypes...>{});                       \
    }                                                                                         \
  }

#define NVBENCH_DEFINE_UNIQUE_CALLABLE(function) \
  NVBENCH_DEFINE_CALLABLE(function, NVBENCH_UNIQUE_IDENTIFIER(function))

#define NVBENCH_DEFINE_UNIQUE_CALLABLE_TEMPLATE(function) \
  NVBENCH_DEFINE_CALLABLE_TEMPLATE(function, NVBENCH_UNIQUE_IDENTIFIER(function))
