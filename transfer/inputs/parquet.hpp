#pragma once

#include "transfer/inputs/table.hpp"

namespace photofinish::transfer {
/// Every Arrow buffer at every depth, and for each column a leaf that describes them.
/// @throws bad_input, also in a build without Arrow.
input_table read_parquet(const std::string& path);
}  // namespace photofinish::transfer
