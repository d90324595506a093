#pragma once

#include "transfer/measure/request.hpp"

/// The values of flags. All throw bad_input.
namespace photofinish::transfer {
std::int64_t whole_number(std::string_view text, std::int64_t least, std::int64_t most);

/// The position of `word` among the names, in any case.
std::size_t position_among(const char* kind, std::string_view word,
                           std::span<const char* const> names);

/// Of one or more items, between commas.
std::vector<std::string> listed_items(std::string_view text);

std::vector<std::size_t> chunk_sizes_in(std::string_view text);

/// `-A`
void set_algorithms(request& asked, std::string_view text);

/// `-K`
void set_codec_options(request& asked, std::string_view text);
}  // namespace photofinish::transfer
