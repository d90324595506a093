#pragma once

#include "repo/git.hpp"
#include "review/report.hpp"

/// What git says of a range.
namespace photofinish::review {
/// Oldest first.
std::vector<commit> commits_between(const repo::git& in, const std::string& from,
                                    const std::string& to);
std::vector<changed_file> files_changed(const repo::git& in, const std::string& from,
                                        const std::string& to);
std::string patch_between(const repo::git& in, const std::string& from, const std::string& to);
std::vector<uncommitted_file> uncommitted_files(const repo::git& in);
}  // namespace photofinish::review
