#include "results/gpu_work.hpp"

#include "support/format.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>

namespace photofinish::results {
namespace {
std::string demangled(const std::string& symbol) {
  // Else an extern "C" kernel named `f` would be read as the type float.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}
}  // namespace

const char* name(operation_kind kind) {
  return std::array{"kernel", "copy", "memset"}[static_cast<std::size_t>(kind)];
}

traced_work mean_call(const gpu_operations& launches, int calls) {
  gpu_operations merged;
  std::map<launch_shape, std::size_t> places;
  for (const auto& launch : launches) {
    const auto [place, is_new] = places.try_emplace(launch.shape, merged.size());
    if (is_new) merged.push_back({.shape = launch.shape, .launches = 0});
    if (merged.size() > most_launch_shapes) {
      return {.obstacle =
                  formatted("it makes more than {} different launches", most_launch_shapes)};
    }
    merged[place->second].launches += launch.launches;
    merged[place->second].seconds += launch.seconds;
  }
  for (auto& operation : merged) {
    operation.shape.name = demangled(operation.shape.name);
    operation.launches /= calls;
    operation.seconds /= calls;
  }
  return {.operations = std::move(merged)};
}
}  // namespace photofinish::results
