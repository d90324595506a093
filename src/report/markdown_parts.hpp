#pragma once

#include "compare/comparison.hpp"

#include <map>
#include <string>
#include <vector>

/// The parts of a Markdown report whose size is bounded, and the abridged report made of them.
namespace photofinish::report::markdown {
using strings = std::vector<std::string>;
using state_list = std::vector<const compare::state_comparison*>;
using states_by_suite = std::map<std::string, state_list>;

// GitHub counts characters, of which there are no more than bytes.
inline constexpr std::size_t longest_comment = 65'536;

states_by_suite grouped(const compare::comparison& result);

/// These three give plain text.
std::string metrics_of(const state_list& states);
std::string status_cell(const compare::state_comparison& state);
std::string remarks_on(const compare::state_comparison& state);

std::string bullet(const std::string& label, const std::string& markdown);
/// A bullet for each label and its plain text.
std::string bullets(const std::vector<std::pair<std::string, std::string>>& facts);
std::string opening(const compare::comparison& result);
/// Of more suites than `most`, those with the most changes.
std::string summary(const compare::comparison& result, const states_by_suite& states,
                    std::size_t most);

/// One table of as many states as fit in a comment.
std::string abridged_report(const compare::comparison& result,
                            std::size_t most_bytes = longest_comment);
}  // namespace photofinish::report::markdown
