#pragma once

#include "formats/file_builder.hpp"
#include "formats/json_value.hpp"

/// One reader for each format but NVBench's JSON. They throw bad_input with a place and a cause.
namespace photofinish::formats {
results::result_file read_google_benchmark(json_value root, file_builder out);
results::result_file read_hyperfine(json_value root, file_builder out);
results::result_file read_pytest_benchmark(json_value root, file_builder out);
results::result_file read_own_run(json_value root, file_builder out);

/// Nothing if the text does not have the header of one near its start.
std::optional<results::result_file> read_nvbench_csv(std::string_view text);
}  // namespace photofinish::formats
