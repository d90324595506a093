#pragma once

#include "results/gpu_work.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

/// The race protocol and a saved comparison spell an operation alike. Both are released: keys may
/// be added, but none may go or change its meaning.
namespace photofinish::results {
inline void to_json(json& object, const gpu_operation& operation) {
  const auto& shape = operation.shape;
  object = {{"kind", name(shape.kind)},
            {"name", shape.name},
            {"launches", operation.launches},
            {"seconds", operation.seconds}};
  if (shape.kind != operation_kind::kernel) {
    object["bytes"] = shape.bytes;
    return;
  }
  object["grid"] = shape.grid;
  object["block"] = shape.block;
  object["registers"] = shape.registers;
  object["static_shared_bytes"] = shape.static_shared_bytes;
  object["dynamic_shared_bytes"] = shape.dynamic_shared_bytes;
  if (shape.local_bytes) object["local_bytes"] = *shape.local_bytes;
}

/// @throws bad_input
inline void from_json(const json& object, gpu_operation& operation) try {
  using enum operation_kind;
  auto& shape = operation.shape;
  const std::string kind = object.at("kind");
  shape.kind = kind == name(copy) ? copy : kind == name(memset) ? memset : kernel;
  if (kind != name(shape.kind)) throw bad_input("an operation is a kernel, a copy or a memset");
  object.at("name").get_to(shape.name);
  object.at("launches").get_to(operation.launches);
  object.at("seconds").get_to(operation.seconds);
  if (shape.kind != kernel) {
    object.at("bytes").get_to(shape.bytes);
    return;
  }
  object.at("grid").get_to(shape.grid);
  object.at("block").get_to(shape.block);
  object.at("registers").get_to(shape.registers);
  object.at("static_shared_bytes").get_to(shape.static_shared_bytes);
  object.at("dynamic_shared_bytes").get_to(shape.dynamic_shared_bytes);
  if (object.contains("local_bytes")) object.at("local_bytes").get_to(shape.local_bytes.emplace());
} catch (const json::exception& error) {
  throw bad_input(std::string("in a traced operation: ") + error.what());
}
}  // namespace photofinish::results
