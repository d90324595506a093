#pragma once

#include "review/gather/tree.hpp"
#include "review/report.hpp"

/// What a file is for, where the project does not say.
namespace photofinish::review {
role role_by_path(const std::string& typed_path);
/// Corrects the guess for generated code, and for a benchmark or a test that is kept elsewhere.
role role_by_content(const source& file, role guess);
}  // namespace photofinish::review
