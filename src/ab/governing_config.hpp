#pragma once

#include "repo/checkout.hpp"
#include "results/sides.hpp"
#include "workspace/config.hpp"

/// Which copy of photofinish.toml governs a race. These throw bad_input.
namespace photofinish::ab {
/// The commit's own, or else the working tree's.
workspace::config config_of(const std::string& commit, const repo::repository& user,
                            const repo::checkout& store);

/// A pull request says how it is built and may add suites, but has no say in how it is judged.
workspace::config config_of_pull_request(const results::per_side<std::string>& commits,
                                         const repo::repository& user, const repo::checkout& store,
                                         std::vector<std::string>& notes);
}  // namespace photofinish::ab
