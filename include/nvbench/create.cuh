#pragma once

#include <nvbench/benchmark.cuh>
#include <nvbench/benchmark_manager.cuh>
#include <nvbench/callable.cuh>
#include <nvbench/type_list.cuh>

#include <memory>

/// The second argument of NVBENCH_BENCH_TYPES: one nvbench::type_list per axis.
#define NVBENCH_TYPE_AXES(...) ::nvbench::type_list<__VA_ARGS__>

// Variadic, since the axes expand to text with bare commas.
#define NVBENCH_DETAIL_REGISTER(function, ...)                                                   \
  [[maybe_unused]] static ::nvbench::benchmark_base& NVBENCH_UNIQUE_IDENTIFIER(obj_##function) = \
      ::nvbench::benchmark_manager::get()                                                        \
          .add(std::make_unique<                                                                 \
               ::nvbench::benchmark<NVBENCH_UNIQUE_IDENTIFIER(function), __VA_ARGS__>>())        \
          .set_name(#function)

// The callables are local to their file: two files may use one function name on one line.

/// Registers `void function(nvbench::state&)`. Chain setters onto it, and end with a semicolon.
#define NVBENCH_BENCH(function)             \
  namespace {                               \
  NVBENCH_DEFINE_UNIQUE_CALLABLE(function); \
  }                                         \
  NVBENCH_DETAIL_REGISTER(function, ::nvbench::type_list<>)

/// The same for `function(nvbench::state&, nvbench::type_list<Ts...>)`, over type axes.
#define NVBENCH_BENCH_TYPES(function, ...)           \
  namespace {                                        \
  NVBENCH_DEFINE_UNIQUE_CALLABLE_TEMPLATE(function); \
  }                                                  \
  NVBENCH_DETAIL_REGISTER(function, __VA_ARGS__)
