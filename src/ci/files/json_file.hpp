#pragma once

#include "formats/json_value.hpp"

#include <functional>
#include <string>

namespace photofinish::ci {
using json_handler = std::function<void(formats::json_value document)>;

/// Hands over each document in turn, since gh prints the pages of a reply one after another.
/// @throws bad_input naming the file, for the handler's complaints too.
void read_json_file(const std::string& path, const json_handler& take);

/// The same for text in memory.
void read_json_text(std::string text, const json_handler& take);
}  // namespace photofinish::ci
