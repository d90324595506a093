#pragma once

#include "transfer/report/summary.hpp"

namespace photofinish::transfer {
/// "1.25 GB/s"
std::string rate_text(double bytes_per_second);

/// "64 KiB", or "1000000 B": never rounded.
std::string chunk_text(std::size_t bytes);

/// "lz4", or "per-column".
std::string codec_name(const candidate& tried);

/// "lz4 with 64 KiB chunks"
std::string describe(const candidate& tried);

/// "2.31×"
std::string times_text(double factor);

/// "2.20×–2.42×", or empty.
std::string interval_text(const speed_up& gain);

/// "a link paced to 1.25 GB/s", or "this link".
std::string link_text(const findings& found);

/// If raw data was slower than its pacing, or than GPUs in one host should be.
std::optional<std::string> slow_link_note(const findings& found);

/// The verdict first, and then the link speed below which each codec pays.
std::vector<std::string> answer_in_words(const findings& found);
}  // namespace photofinish::transfer
