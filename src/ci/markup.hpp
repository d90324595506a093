#pragma once

#include <string>
#include <vector>

/// Markdown for GitHub in which users' text stays text: it mentions nobody and links nowhere.
namespace photofinish::ci {
using strings = std::vector<std::string>;

/// A code span that can stand in a table's cell.
std::string code_cell(const std::string& text);

/// For the heading of a `folded` section, where Markdown is not read.
std::string html_name(const std::string& text);

std::string folded(const std::string& html_heading, const std::string& markdown);

/// From cells that are Markdown already.
std::string table_row(const strings& cells);

/// A paragraph on what a list left out, if it left out anything.
std::string and_more(std::size_t count, std::size_t shown);
}  // namespace photofinish::ci
