#pragma once

#include "review/gather/change.hpp"

/// What a change does to a file's code. Comments and layout do not count.
namespace photofinish::review {
bool changes_code(change& reviewed, const changed_file& file);

struct edit {
  const declaration* now = nullptr;
  const declaration* was = nullptr;  // null if base has none of that name
};

/// The functions, variables and enumerators that are new or differ.
std::vector<edit> edits_in(change& reviewed, const changed_file& file);

struct named_place {
  std::string name;
  place at;
};

/// The edited functions that run on the GPU or launch a kernel. Without any, the edited constants
/// and macros that such functions use.
std::vector<named_place> changed_device_code(change& reviewed, const changed_file& file);

/// Its first line that the change touches.
place changed_place(const changed_file& file, const code& source, const declaration& changed);
}  // namespace photofinish::review
