#pragma once

#include "transfer/inputs/table.hpp"

namespace photofinish::transfer {
/// The matches of each glob, sorted. A file's own name matches it, whatever its characters. A
/// folder stands for the files below it, as a data set does in Arrow and Spark.
/// @throws bad_input if a pattern matches nothing.
std::vector<std::string> matching_files(const std::vector<std::string>& patterns);

/// As Parquet if it is marked or named as that, and otherwise as its bytes.
/// @throws bad_input
input_table read_input_file(const std::string& path);
}  // namespace photofinish::transfer
