#pragma once

#include <cstddef>
#include <string_view>

namespace photofinish::transfer {
/// Bytes, from "4096", "64KiB" or "1.5 gb": B, KB, MB, GB, KiB, MiB or GiB, in any case.
/// @throws bad_input
std::size_t parse_size(std::string_view text);

/// Bytes a second, from "1.5GB/s", "100MiB/s", "25Gbit/s", "25Gb/s" or "25Gbps".
/// @throws bad_input, also where bits cannot be told from bytes.
double parse_link_rate(std::string_view text);
}  // namespace photofinish::transfer
