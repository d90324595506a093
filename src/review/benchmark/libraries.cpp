#include "review/benchmark/libraries.hpp"

namespace photofinish::review {
namespace {
bool is_bookkeeping(const call& made) {
  return (made.is_member && starts_with_any(made.name, {"get", "set_", "is_", "has_", "num_"})) ||
         starts_with_any(made.name, {"type", "size_", "data_type"}) ||
         ends_with_any(made.name, {"view", "_t", "_ref", "span", "size", "_options", "_info",
                                   "_range", "builder", "iterator", "_cast", "_aggregation"}) ||
         made.is_any({"data", "begin", "end", "head", "column", "child", "at", "front", "back",
                      "empty", "value", "null_count", "null_mask", "push_back", "emplace_back",
                      "release", "reset", "clear", "build"});
}

/// From the start of the statement that declares it, to the end of its value.
stretch declaration_of(const program& source, const call& made) {
  const auto& m = source.tokens();
  const auto bound = source.binding_of(made.object, made.at);
  if (!bound) return {};
  auto first = bound->name;
  while (first > 0 && !m[first - 1].is_any({";", "{", "}", "("})) --first;
  return {first, std::max(bound->name, bound->value.end)};
}
}  // namespace

std::optional<stretch> stream_argument_of(const code& source, const call& made) {
  static const std::map<std::string_view, std::size_t> index_of{{"cudaMemcpyAsync", 4},
                                                                {"cudaMemsetAsync", 3},
                                                                {"cudaMemcpy2DAsync", 7},
                                                                {"cudaMemset2DAsync", 5},
                                                                {"cudaMemcpy3DAsync", 1},
                                                                {"cudaMemcpyPeerAsync", 5},
                                                                {"cudaMemcpyToSymbolAsync", 5},
                                                                {"cudaMemcpyFromSymbolAsync", 5},
                                                                {"cudaGraphLaunch", 1},
                                                                {"cudaLaunchKernel", 5},
                                                                {"cudaLaunchCooperativeKernel", 5},
                                                                {"cuLaunchKernel", 8},
                                                                {"cudaMemset", 3}};
  const auto known = index_of.find(made.name);
  if (!made.grid && known == index_of.end()) return std::nullopt;
  auto arguments = source.parts(made.grid.value_or(made.arguments));
  // A macro that makes the call takes its message first.
  if (!arguments.empty() && source[arguments[0].begin].is_string())
    arguments.erase(arguments.begin());
  const auto index = made.grid ? 3 : known->second;
  return index < arguments.size() ? arguments[index] : stretch{};
}

bool is_cub_algorithm(const code& source, const call& made) {
  return contains_any(made.qualifier, {"cub::Device", "cub::Dispatch"}) &&
         !source[made.arguments.begin].is_any({"nullptr", "NULL"}) && made.variable.empty();
}

bool is_parallel_algorithm(const program& source, const call& made) {
  const auto arguments = source.tokens().parts(made.arguments);
  if (arguments.size() < 2 || !made.variable.empty()) return false;
  const auto first = arguments[0];
  if (made.qualifier == "thrust::") {
    return !source.leads_to(first, {"host", "seq", "omp", "tbb"}) &&
           !starts_with_any(made.name, {"make_", "raw_"}) &&
           !ends_with_any(made.name, {"iterator", "vector", "_cast"}) &&
           !made.is_any({"distance", "advance", "next", "prev", "min", "max", "swap", "tie", "pair",
                         "tuple", "complex", "pow"});
  }
  if (made.qualifier != "cuda::std::" && made.qualifier != "cuda::") return false;
  const auto& opening = source.tokens()[first.begin];
  return contains_any(opening.text, {"policy"}) || source.leads_to(first, {"gpu"});
}

bool is_cudf_operation(const program& source, const call& made) {
  if (is_bookkeeping(made) || (made.arguments.empty() && !made.name.starts_with("read")))
    return false;
  if (starts_with_any(made.qualifier, {"cudf::", "nvtext::"})) return true;
  return !made.object.empty() &&
         source.tokens().find(declaration_of(source, made), {"cudf", "nvtext"});
}

bool is_explicit_wait(const call& made) {
  if (made.is_member) {
    return made.arguments.empty() &&
           (made.is_any({"synchronize", "synchronize_no_throw", "sync_stream"}) ||
            (made.name == "sync" && !contains_any(made.object, {"file", "buf"})));
  }
  return made.is_any({"cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaEventSynchronize",
                      "cudaThreadSynchronize", "cuCtxSynchronize", "cuStreamSynchronize",
                      "cuEventSynchronize"});
}
}  // namespace photofinish::review
