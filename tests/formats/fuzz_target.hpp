#pragma once

#include <string>
#include <string_view>

/// Reads the bytes as a result file, through a pipe, so at most 64 KiB of them.
/// Empty if they were refused with bad_input, or gave a model that keeps its promises.
std::string broken_promise(std::string_view bytes);
